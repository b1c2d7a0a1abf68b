// Package models embeds what Septet knows of libraries and frameworks. README.md describes the format.
package models

import "embed"

// Files holds the built-in models.
//
//go:embed *.yaml
var Files embed.FS
