package client

import (
	"context"
	"net/http"
	"net/url"

	"github.com/septet/septet/internal/team"
)

// conversationsPath takes any request twice to the same effect.
const conversationsPath = "/conversations"

// log is a body that is sent as it is.
type log []byte

// Upload is team.Session.Upload.
func (c *Client) Upload(ctx context.Context, lines []byte) (*team.Receipt, error) {
	receipt, err := Call[team.Receipt](ctx, c, http.MethodPost, conversationsPath, nil, log(lines))
	if err == nil && receipt.Repository == "" {
		err = c.alien()
	}
	return &receipt, err
}

// EraseScope is team.Session.EraseScope.
func (c *Client) EraseScope(ctx context.Context, scope string) (*team.Erased, error) {
	return Call[*team.Erased](ctx, c, http.MethodDelete, conversationsPath, url.Values{"scope": {scope}}, nil)
}
