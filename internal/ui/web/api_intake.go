package web

import (
	"bytes"
	"cmp"
	"errors"
	"net/http"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/transcript/stream"
	"github.com/septet/septet/internal/team"
	"github.com/septet/septet/internal/team/otlp"
)

func postConversations(c *call) error {
	log, err := c.content()
	if err != nil {
		return err
	}
	if bytes.HasPrefix(log, gzipMagic) { // a compressed file, sent as it is
		if log, err = c.gunzip(bytes.NewReader(log)); err != nil {
			return err
		}
	}
	if stream.IsCompressed(log) { // the reader would unpack it without a limit
		return refusal(http.StatusUnsupportedMediaType, "this log's compression cannot be read", "send it plain, or as gzip")
	}
	if err := checkValues(log); err != nil {
		return err
	}
	return c.reply(c.session.Upload(c.ctx, text.Clip(cmp.Or(c.Field("name"), "upload"), 200), log))
}

var gzipMagic = []byte{0x1f, 0x8b}

const (
	tracesPath = "/v1/traces"
	protobuf   = "application/x-protobuf"
)

func postTraces(c *call) error {
	if kind := c.mediaType(); kind != protobuf && kind != "application/json" {
		return refusal(http.StatusUnsupportedMediaType, "traces are read as "+protobuf+" or application/json",
			"set OTEL_EXPORTER_OTLP_TRACES_PROTOCOL=http/protobuf")
	}
	document, err := c.content()
	if err != nil {
		return err
	}
	if c.mediaType() == protobuf {
		document, err = otlp.ToJSON(document, 2*team.MaxUpload)
		if errors.Is(err, otlp.ErrTooLarge) {
			return errTooManyParts
		} else if err != nil {
			return unreadable(err)
		}
	}
	if err := checkValues(document); err != nil {
		return err
	}
	var response otlp.Response
	response.Partial.Rejected, response.Partial.Message, err = c.session.Export(c.ctx, document)
	if err == nil {
		c.writeOTLP(http.StatusOK, response)
	}
	return err
}

// writeOTLP answers in the request's encoding, as the protocol asks.
func (t transport) writeOTLP(status int, message interface{ Protobuf() []byte }) {
	if t.mediaType() != protobuf {
		t.writeJSON(status, message)
		return
	}
	t.w.Header().Set("Content-Type", protobuf)
	t.w.WriteHeader(status)
	_, _ = t.w.Write(message.Protobuf()) // the reader may have left
}

// eraseScope leaves the scope out of the log, which would otherwise keep what is to be forgotten.
func eraseScope(c *call) error {
	erased, err := c.session.EraseScope(c.ctx, c.Field("scope"))
	if err == nil {
		c.Log.Info("a scope was erased", "repository", c.session.Name, "conversations", erased.Conversations, "by", c.caller.Email)
	}
	return c.reply(erased, err)
}
