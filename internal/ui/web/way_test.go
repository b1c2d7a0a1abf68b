//go:build unix

package web_test

import "testing"

func TestAFindingShowsItsSteps(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db string) {
		p := newProject(t)
		c := newTeamServer(p, db)
		p.write("api.py", "import os\n@mcp.tool()\ndef ping(host: str):\n    'Ping.'\n    os.system('ping <b>' + host)\n")
		p.change("ping", "Be brief.")
		page := c.browseAs(c.approver).open("/proposals/" + c.withToken(c.ci).review(1))
		p.find(page, `(?s)(the model chooses host), at\s+api.py:3.*it is joined with other text.*ping <b>.*it ends here`)
	})
}
