# Words by which a project's own names are judged, where its code cannot be seen or does not tell.
words:
  # A function with one of these checks or cleans its argument. What for, the next lists say.
  checking: [validate, validated, valid, check, checked, ensure, assert, verify, require, enforce, guard, confine, allowed, permitted, whitelisted,
    allowlisted, safe, secure, sanitize, sanitise, sanitized, sanitised, escape, escaped, quote, quoted, within, inside, trusted]
  # A test with one of these is passed by a false result.
  refusing: [blocked, denied, forbidden, unsafe, dangerous, invalid, private, internal, loopback, outside, disallowed, blacklisted, traversal, restricted]
  about_paths: [path, paths, file, filename, filepath, dir, directory, folder, workspace, root, join]
  about_urls: [url, uri, host, hostname, domain, ip, address, endpoint, ssrf]
  about_sql: [sql, identifier, ident, table, column, query, literal]
  about_commands: [shell, command, cmd, arg, args, argument, ref, branch, flag]
  # A check whose name has no other words than these may be about anything.
  about_anything: [is, and, or, input, inputs, value, name, id, string, str, text, target, user, slug, key, segment, component]
  escaping: [escape, escaped, quote, quoted]
  # A check with one of these is about something else than where a value may lead.
  about_form: [html, xml, json, regex, regexp, markdown, length, size, type, format, schema, exists, existence, required, response, status, email, date,
    params, parameters, readonly, read, write, rate, quota, encoding, extension]
  redacting: [mask, masked, redact, redacted, obfuscate, obfuscated, scrub, scrubbed, censor, anonymize, anonymise, hash, hashed, digest, fingerprint, encrypt]
  # These hide secrets too, when their result is logged.
  cleaning: [sanitize, sanitise, sanitized, sanitised, safe, hide, filter, strip, display]
  capping: [truncate, truncated, trunc, clip, cap, capped, limit, limited, paginate, paginated, shorten, tail, head, preview, summarize, summarise]
  bounds: [max, maximum, limit, top, cap, budget, threshold, count, lines, size]
  # A setting with one of these switches a project's checks on, and with one of the next, off.
  restricting: [restrict, restricted, allowed, allowlist, whitelist, sandbox, sandboxed, confine, jail, workspace, root, roots, base]
  lifting: [allow, unrestricted, unsafe, insecure, bypass, dangerously]
  debugging: [debug, dev, development, verbose, testing, interactive, tty, isatty]
  # A test or call with these words, that can stop a tool, is a gate of that class.
  read_only_gate: [readonly, read_only, allow_write, allow_writes, write_enabled, write_allowed, writes_enabled, can_write, enable_write, write_access, writable]
  approval_gate: [confirm, confirmed, confirmation, approve, approved, approval, consent, elicit]
  access_gate: [authorize, authorise, authorized, authorised, authorization, permission, permissions, permitted, allowed, allowlist, whitelist,
    owner, admin, auth, authenticated, authenticate, access, acl, rbac]
  # A check with one of these is about who is calling, and a setting with one of the next says who may.
  about_callers: [sender, user, users, caller, peer, auth, authorized, authenticate, authenticated, signature, webhook, allow_from, api_key]
  admitting: [allow, allowed, allowlist, whitelist, admins, secret, token, password, key]
  moderating: [moderate, moderation, moderator, guard, guardrail, guardrails, safety, safeguard, pii, jailbreak, approval]
  # A list or a test with these words says what is refused.
  deny_lists: [blocked, block_list, blocklist, denied, deny, denylist, blacklist, blacklisted, forbidden, disallowed, dangerous, unsafe, banned,
    prohibited, sensitive, is_write, write_keywords, destructive, protected, secret_fields, secret_keys, secret_headers, secret_patterns,
    redacted_keys, redact_keys, private_networks, private_ranges]
  # An option or a middleware with these words decides who may reach a server.
  server_guards: [auth, authenticate, authentication, authorize, bearer, jwt, verifier, trusted_host, allowed_hosts, allowed_origins, rebinding,
    transport_security, validate_origin, api_key, verify_token]
  # Code in a folder with one of these belongs to an agent, whatever it imports.
  agent_folders: [agent, agents, tools, toolsets, mcp, llm]
  # A call or a decorator with one of these can refuse.
  guarding: [validate, verify, authorize, authorise, authenticate, enforce, confine, allowed, permitted, permission, permissions, blocked,
    forbidden, safe, unsafe, dangerous, confirm, approval, approved, login_required, check_access, sanitize, sanitise]
  # A call of one of these cannot take the place of a check.
  plain_calls: [str, string, join, format, sprintf, sprint, errorf, get, append, push, strip, trim, lower, to_lower_case, to_string, dumps, stringify,
    copy, path, open, read, write, read_text, write_text, read_file, write_file, mkdir, makedirs, exec, exec_sync, system]
  # A call with one of these returns its argument made safe.
  neutralising: [sanitize, sanitise, secure_filename, safe_filename, safe_path, safe_join, validate_path, validate_url, encode_uri, path_escape,
    query_escape, quote_identifier, quote_ident, escape_identifier, escape_sql, escape_shell, shell_escape, shell_quote, realpath, eval_symlinks]
  # A call with one of these, or an argument so named, keeps something from growing without end.
  bounding: [truncate, truncation, clamp, clip, shorten, trim_messages, trim_history, trimmer, condenser, compaction, rate_limiter, throttle,
    limit_reader, bytes_reader]
  # A call with one of these keeps something from whoever gets its result.
  withholding: [redact, scrub, censor, anonymize, anonymise, obfuscate, mask_secrets, mask_secret, filter_sensitive, mask_sensitive, remove_sensitive,
    mask_token, mask_key, mask_api, mask_password, mask_url, mask_credentials, strip_credentials, strip_secrets, hide_secrets]
  # A switch with one of these turns a protection on, unless it has one of the next too. One of the last turns protection off.
  protecting: [security, secure, safety, sandbox, sandboxed, confirm, confirmation, approval, approve, verify, validate, validation, auth,
    authentication, guardrail, guardrails, moderation, redact, mask, sanitize, readonly, read_only, loop_detection, stuck_detection, restrict]
  negating: [disable, disabled, skip, ignore, no, without, auto]
  unprotecting: [unsafe, insecure, dangerous, dangerously, bypass, yolo, unrestricted, trust_remote]
  # A number with one of these bounds a wait, and with one of the next, something else.
  waits: [timeout, deadline]
  ceilings: [max, maximum, limit, cap, budget]
  # What stands before a logging method.
  loggers: [log, logger, logging, slog, console, zap, logrus, winston, pino, structlog, loguru, ctx, context, core]
  log_levels: [debug, info, warn, warning, error, exception, critical, fatal, trace, log, print, printf, println, debugf, infof, warnf, errorf, fatalf,
    debug_context, info_context, warn_context, error_context, notice, success]
  # Text by which a package is known to serve MCP on standard output, and to have pointed printing elsewhere.
  stdio_servers: [StdioServerTransport(, stdio_server(, run_stdio_async(, ServeStdio(, NewStdioServer(, "mcp.StdioTransport{", mcp.run(), server.run(),
    StdioServerTransportProvider(, serve(stdio()), "StdioTransport::new(",
    'run(transport="stdio"', "run(transport='stdio'", 'run_async(transport="stdio"', 'run("stdio"', 'transportType: "stdio"']
  stdout_redirects: ["console.log = ", "sys.stdout = ", redirect_stdout(, "os.Stdout = ", "builtins.print = "]
  # A word that starts with a dash makes these programs write a file or run another program.
  option_programs: [git, curl, wget, ssh, scp, rsync, tar, zip, find, rg, sed, awk, docker, kubectl, helm, npm, npx, pip, hg, svn, psql, nmap,
    yt-dlp, pandoc, tshark, tcpdump, fd, uv, yarn, pnpm]
  # These hand their words to a shell on another machine.
  remote_shells: [ssh, adb]
  # What follows these is their value, not an option.
  valued_options: [-m, -b, -B, -C, -e, -f, -o, -n, -t, -u, -H, -d, -X, -l, -g, -name, -iname, -type, -path, --message, --branch, --file, --output,
    --namespace, --author, --since, --until, --grep, --depth, --format, --glob, --regexp, --header, --data, --url, --context, --name, --type]
  shells: [sh, bash, zsh, dash, cmd, cmd.exe, powershell, pwsh, python, python3, node, perl, ruby, osascript]

  # A decorator with one of these names makes a tool if it belongs to one of the next, or to any registry and has a description.
  registering: [action, register, add, function, register_function, register_for_llm, define]
  tool_registries: [tool, tools, toolbox, toolkit, toolset]
  registries: [registry, controller, agent, assistant, actions, functions]
  # A library's tool with one of these runs whatever the model writes. The next make a tool of the project's own code.
  unconfined_tools: [shell, bash, terminal, repl]
  tool_wrappers: [function, structured, dynamic, dynamic_structured, agent, as, query_engine, create_retriever, langchain, crewai, long_running_function]
  hosted_tools: [bash, shell, search, fetch, interpreter, execution, computer, editor, generation, memory]
  # A name with one of these holds a prompt, unless it has one of the next too.
  prompting: [prompt, prompts, systemprompts, instruction, instructions, persona]
  for_people: [install, installation, setup, login, auth, oauth, usage, help, confirm, password, cli, tty, tui, dialog, modal, input, path, file,
    dir, url, id, pattern, regex, count, tokens, toolkit, components, i18n, locales]
  # A call with one of these words, or one of the next keys, sets up a model, an agent or a server.
  model_words: [agent, assistant, model, llm, chain, chat, completion, completions, responses, messages, generate, stream, reply, session, realtime,
    mcp, server, initialization, super, task, claude, openai, anthropic, gemini, query, crew, bot, persona]
  model_keys: [model, llm, tools, messages, temperature, max_tokens, model_name, model_id, llm_config, handoffs, goal]
  # These ask a model, when they are called on one.
  asking: [invoke, ainvoke, complete, acomplete, generate, generate_content, predict, chat, run, run_sync]
  # A call with one of these makes a model's client, unless it has one of the next.
  model_clients: [llm, model, chat, agent, openai, anthropic, google, gemini, groq, mistral, ollama, bedrock, xai, deepseek, openrouter, gateway]
  model_lookups: [encoding, is, has, supports, tokenizer, price, pricing, cost, alias, validate, register, for]
  # The plan shows a change to one of these.
  model_settings: [temperature, top_p, reasoning_effort, tool_choice, parallel_tool_calls]

  # Parsing costs twenty times as much as a search, so a file that a change does not touch is parsed only if it has some of this
  # text, in lower case. The frameworks' own signs, declarers and guardrails are added to these lists.
  signs_of_agent: [tool, prompt, agent, llm, instruction, envelope_version, decision_key, tier_target, gpt-, gemini, "you are a"]
  signs_of_tool: [tool(, "tool{", tool<, "tool\n", tool), "tool {", "tool[", "tool]", "@tool ", tool =, "tool:", tool ext, tool impl, toolbase,
    tool.builder(, tool.create(, "tool::new(", ") description() string", string description =>, string getdescription(, calltoolrequest,
    toolnode(, create_agent(, react_agent(, tools=, tools =, "tools: [", "tools: {", "tools: list", tools(, tools.append, inputschema,
    .action(, registry.register(, tools.register(, param_model, input_schema, '"function"', "'function'", _function, readonlyhint]
  signs_of_prompt: [instruction=, instructions=, instruction =, instructions =, "instructions:", "instruction:", system=, "system:", '"system"',
    "'system'", system_, systemmessage, backstory]
  signs_of_setting: ["you are a", temperature, token_limit, '"o1', '"o3', '"o4', prompt =, prompt=, "prompt:", prompts =, gpt-, claude-, gemini-, llama, mistral, deepseek, grok-, qwen, request.json,
    req.json, req.body, max_t, maxt, max_it, maxsteps, max_steps, stepcountis, recursion_limit, recursionlimit, top_k, topk, cache_control,
    cachecontrol, add_node(, addnode(, tracing_disabled, envelope_version, record_id, tier_target]
  signs_of_fault: [format_exc, .stack, tenacity, backoff, retrying, requests., urlopen, axios, http.get(, time.sleep(, subprocess., .invoke(,
    execsync, verify, rejectunauthorized, reject_unauthorized, cert_none, _unverified_, danger_accept_, dangerousacceptany, hostnameverifier,
    stdio, stdout, destination, return true, .call_tool(, .calltool(, timeout=none, winston, pino(]
  signs_of_secret: [_key, apikey, secret, password, passwd, token, credential, header, authorization, environ, .env), ".env,", ssn, card,
    passport, iban, diagnos, medic, tax_id, cvv, account_number]
