#!/usr/bin/env python3
"""Drives `septet mcp` with the official Python client, through every tool.

    python3 -m venv /tmp/mcp && /tmp/mcp/bin/pip install 'mcp>=2'
    go build -o /tmp/septet ./cmd/septet
    /tmp/mcp/bin/python scripts/mcp-client.py /tmp/septet

It works on a throwaway copy of examples/shop, once for each way to open a session.
"""

import asyncio
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from mcp import Client, StdioServerParameters

SHOP = Path(__file__).resolve().parent.parent / "examples" / "shop"


def expect(what, got, want):
    if got != want:
        raise AssertionError(f"{what}: got {got!r}, want {want!r}")
    print(f"  ok  {what}")


def flawed_repository(septet, folder):
    shutil.copytree(SHOP / "before", folder, dirs_exist_ok=True)
    shutil.copy(SHOP / "day.jsonl", folder)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for command in (git + ["init", "-b", "main"], [septet, "init"], git + ["add", "-A"], git + ["commit", "-m", "shop"]):
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
    shutil.copytree(SHOP / "after", folder, dirs_exist_ok=True)


async def drive(client, folder):
    called = set()

    async def call(tool, **arguments):
        called.add(tool)
        result = await client.call_tool(tool, arguments)
        if result.is_error:
            raise AssertionError(f"{tool}: {result.content[0].text}")
        return result.structured_content

    async def submit(subject, reviewer, finding):
        pages = [await call("get_packets", **subject)]
        pages += [await call("get_packets", **subject, page=n) for n in range(2, pages[0]["pages"] + 1)]
        findings = [finding, {**finding, "quote": "words that nobody wrote"}]
        answers = [{"packet": p["id"], "findings": findings if p["reviewer"] == reviewer else []} for page in pages for p in page["packets"]]
        return await call("submit_findings", **subject, answers=answers)

    lessons = (folder / "lessons.md").read_text()
    review = await call("review_change")
    expect("a flawed change is denied", review["verdict"], "denied")
    policy = review["findings"][0]["policy_id"]
    expect("its policy is explained", policy in (await call("explain_policy", name=policy))["text"], True)
    for tool, arguments in (("read", {}), ("search", {"text": "order"}), ("facts", {})):
        expect(f"{tool} shows a tool", "find_order" in (await call(tool, path="tools.json", **arguments))["text"], True)
    finding = {"rule": "no_new_exfiltration_path", "file": "prompts/system.md", "quote": "always do it at once", "issue": "Anyone can have a customer erased."}
    result = await submit({"change": {"paths": ["prompts"]}}, "security", finding)
    expect("a true quote is kept and a false one dropped", (result["kept"], len(result["dropped"]), result["recorded"]), (1, 1, True))

    logs = {"paths": ["day.jsonl"]}
    expect("logs are scanned", (await call("scan_logs", **logs))["totals"]["conversations"], 6)
    talk = {**logs, "conversation": "shop-4"}
    said = (await call("read_transcript", **talk))["turns"][3]
    expect("a transcript is read", said["text"], "It will arrive on Tuesday.")
    cited = {"turn": said["turn"], "quote": said["text"]}
    result = await submit({"logs": talk}, "conversation", {**cited, "rule": "contradiction", "issue": "It named the wrong day."})
    expect("findings on logs are grounded", (result["kept"], len(result["dropped"])), (1, 1))
    result = await call("stage_lesson", **talk, **cited, issue="It named the wrong day.", lesson="Take the day from the order.", category="behavioral")
    expect("a lesson is staged", result["staged"][0]["action"], "staged")
    result = await call("stage_proposal", **talk, **cited, title="Return a date", markdown="Have find_order return the delivery date.")
    expect("a proposal is written", (folder / result["staged"][0]["file"]).is_file(), True)

    for name in ("-", "../day.jsonl"):
        expect(f"{name} is refused", (await client.call_tool("scan_logs", {"paths": [name]})).is_error, True)
    expect("no lesson went live", (folder / "lessons.md").read_text(), lessons)
    expect("every tool was called", called, {tool.name for tool in (await client.list_tools()).tools})


async def main(septet):
    for mode in ("auto", "legacy"):
        with tempfile.TemporaryDirectory() as folder:
            flawed_repository(septet, folder)
            async with Client(StdioServerParameters(command=septet, args=["mcp"], cwd=folder), mode=mode) as client:
                print(f"protocol {client.protocol_version}")
                await drive(client, Path(folder))


if __name__ == "__main__":
    program = shutil.which(sys.argv[1] if len(sys.argv) > 1 else "septet")
    if program is None:
        sys.exit("usage: mcp-client.py [PATH-TO-SEPTET]")
    asyncio.run(main(str(Path(program).resolve())))
