package client

import (
	"context"
	"net/http"
	"net/url"

	"github.com/septet/septet/internal/team"
)

// conversationsPath is safe to repeat a request to: the second has no further effect.
const conversationsPath = "/conversations"

// rawBody is sent as it is, and not as JSON.
type rawBody []byte

// Upload sends lines of a log to be scanned.
func (c *Client) Upload(ctx context.Context, lines []byte) (*team.Receipt, error) {
	receipt, err := Call[team.Receipt](ctx, c, http.MethodPost, conversationsPath, nil, rawBody(lines))
	if err == nil && receipt.Repository == "" {
		err = c.errNotSeptet()
	}
	return &receipt, err
}

// EraseScope deletes a scope's conversations and traces for good.
func (c *Client) EraseScope(ctx context.Context, scope string) (*team.Erased, error) {
	return Call[*team.Erased](ctx, c, http.MethodDelete, conversationsPath, url.Values{"scope": {scope}}, nil)
}
