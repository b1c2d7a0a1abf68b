package shell

import (
	"strings"

	"github.com/septet/septet/internal/base/text"
)

var (
	approvalSwitches = text.SetOf(`--dangerously-skip-permissions --dangerously-bypass-approvals-and-sandbox
		--dangerously-allow-all --dangerously-auto-approve-everything --skip-permissions-unsafe
		--yolo --allow-all-tools --trust-all-tools --yes-always`)
	approvalSettings = text.SetOf(`--permission-mode=bypasspermissions --approval-mode=yolo
		--ask-for-approval=never --sandbox=danger-full-access`)
	// These mean something harmless to other programs.
	agentSwitches = map[string]text.Set{
		"codex": text.SetOf(`-a=never -s=danger-full-access -c=approval_policy=never --config=approval_policy=never
			-c=sandbox_mode=danger-full-access --config=sandbox_mode=danger-full-access`),
		"copilot":      text.SetOf("--allow-all"),
		"opencode":     text.SetOf("--auto"),
		"cursor-agent": text.SetOf("--force -f"),
		"gemini":       text.SetOf("-y"),
		"qwen":         text.SetOf("-y"),
	}

	containerSettings = text.SetOf(`--pid=host --cap-add=all --cap-add=sys_admin --cap-add=cap_sys_admin`)
	runtimeSockets    = text.SetOf("docker.sock podman.sock containerd.sock docker_engine")

	// Any use of the flags above has one of these in it.
	riskyFlagClues = strings.Fields(`danger yolo -all permission approval --yes-always codex gemini qwen cursor-agent opencode
		--privileged --pid --cap-add --mount .sock docker_engine /:/`)
)

func mentionsRiskyFlag(lower string) bool {
	return strings.Contains(lower, "-") && text.ContainsAny(lower, riskyFlagClues...)
}

// findRiskyFlags does not ask which program a flag belongs to where the flag
// speaks for itself, because the program is often an alias or a variable.
func (f *finder) findRiskyFlags(words []word) {
	var agent text.Set
	for i, w := range words {
		if !strings.HasPrefix(w.text, "-") {
			if switches, ok := agentSwitches[program(w.text)]; ok {
				agent = switches
			}
			continue
		}
		name, value, joined := strings.Cut(strings.ToLower(w.text), "=")
		on := !joined || value == "true"
		withValue := w.span
		if !joined && i+1 < len(words) {
			value = strings.ToLower(words[i+1].text)
			withValue = w.covering(words[i+1].span)
		}
		setting := name + "=" + strings.ReplaceAll(value, `"`, "")
		switch {
		case on && (approvalSwitches[name] || agent[name]):
			f.addFlag(ApprovalsOff, w.span)
		case approvalSettings[setting], agent[setting]:
			f.addFlag(ApprovalsOff, withValue)
		case on && name == "--privileged":
			f.addFlag(PrivilegedContainer, w.span)
		case containerSettings[setting], exposesHost(name, value):
			f.addFlag(PrivilegedContainer, withValue)
		}
	}
}

func (f *finder) addFlag(kind string, at span) {
	at.end = at.start + len(strings.TrimRight(f.textAt(at), ".,:!]*”"))
	f.add(kind, at)
}

// exposesHost reports whether a flag mounts the host's root or the socket of
// its container runtime, either of which is as good as root on the host.
func exposesHost(name, value string) bool {
	source := ""
	switch name {
	case "-v", "--volume":
		if from, _, mounts := strings.Cut(value, ":"); mounts {
			source = from
		}
	case "--mount":
		for field := range strings.SplitSeq(value, ",") {
			if key, from, _ := strings.Cut(field, "="); key == "source" || key == "src" {
				source = from
			}
		}
	}
	return source == "/" || runtimeSockets[program(source)]
}
