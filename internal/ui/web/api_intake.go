package web

import (
	"bytes"
	"cmp"
	"errors"
	"net/http"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/transcript"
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
	logsPath   = "/v1/logs"
	protobuf   = "application/x-protobuf"
)

func postTraces(c *call) error { return postExport(c, transcript.Traces, otlp.TracesToJSON) }

func postLogs(c *call) error { return postExport(c, transcript.Logs, otlp.LogsToJSON) }

func postExport(c *call, kind transcript.ExportKind, toJSON func(body []byte, limit int) ([]byte, error)) error {
	if media := c.mediaType(); media != protobuf && media != "application/json" {
		return refusal(http.StatusUnsupportedMediaType, kind.Name+" are read as "+protobuf+" or application/json",
			"set OTEL_EXPORTER_OTLP_"+strings.ToUpper(kind.Name)+"_PROTOCOL=http/protobuf")
	}
	document, err := c.content()
	if err != nil {
		return err
	}
	if c.mediaType() == protobuf {
		document, err = toJSON(document, 2*team.MaxUpload)
		if errors.Is(err, otlp.ErrTooLarge) {
			return errTooManyParts
		} else if err != nil {
			return unreadable(err)
		}
	}
	if err := checkValues(document); err != nil {
		return err
	}
	rejected, warning, err := c.session.Export(c.ctx, document, kind)
	if err != nil {
		return err
	}
	partial := otlp.Partial{Spans: rejected, Message: warning}
	if kind == transcript.Logs {
		partial = otlp.Partial{Records: rejected, Message: warning}
	}
	c.writeOTLP(http.StatusOK, otlp.Response{Partial: partial})
	return nil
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
