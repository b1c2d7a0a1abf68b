# Paths are spelled with dots, and a macro without its "!". T::builder().key(value).build() reads as T(key=value).
language: rust

calls:
  - {names: [reqwest.get], class: http, timeout: none}
  # A request may be given its timeout by a later call.
  - {names: ["reqwest.{,blocking.}Client{(),.new()}.{get,post,head,request}", reqwest.blocking.get, "ureq.{get,post}"], class: http}
  - {names: ["reqwest.{,blocking.}Client{(),.new()}.{put,patch}"], class: http, effect: write}
  - {names: ["reqwest.{,blocking.}Client{(),.new()}.delete"], class: http, effect: destructive}
  - {names: ["{std,tokio}.process.Command*.{output,status,spawn}"], class: subprocess}
  - {names: ["rusqlite.Connection.open", "sqlx.*.connect", tokio_postgres.connect], class: database}
  - {names: ["{std,tokio}.fs.{remove_file,remove_dir,remove_dir_all}"], class: file, effect: destructive}
  - {names: ["{std,tokio}.fs.{write,rename,copy,File.create}"], class: file, effect: write}
  - {names: [std.thread.sleep], class: sleep, blocks: true}
  - {names: ["tokio.time.{timeout,timeout_at}"], class: deadline}
  - {names: [tokio.task.spawn_blocking, tokio.task.block_in_place, std.thread.spawn], class: offload}
  - {names: ["rmcp.transport.{,io.}stdio", "*StdioTransport.new"], class: stdio}

sources:
  - {names: ["std.env.{var,var_os}"], kind: variable}
  - {names: [std.env.vars], kind: environment}
  - {names: ["std.backtrace.Backtrace.{capture,force_capture}"], kind: traceback}
  - {names: ["reqwest*.text"], kind: body}
  - {names: ["{std,tokio}.fs.{read,read_to_string}"], kind: file}

sinks:
  - {names: ["{std,tokio}.process.Command*.{output,status,spawn}"], kind: argv, at: [self]}
  - {names: ["*.current_dir"], kind: path}
  - names:
      - "sqlx.{query,query_as,query_scalar,raw_sql}"
      - diesel.sql_query
      - "*.{execute,execute_batch,batch_execute,prepare,query,query_row,query_one,query_opt,simple_query}"
    kind: sql
  - names:
      - "{std,tokio}.fs.{read,read_to_string,read_dir,write,remove_file,remove_dir,remove_dir_all,create_dir,create_dir_all,set_permissions}"
      - "{std,tokio}.fs.File.{open,create,create_new}"
      - "{std,tokio}.fs.OpenOptions*.open"
      - walkdir.WalkDir.new
    kind: path
  - {names: ["{std,tokio}.fs.{rename,copy,hard_link}"], kind: path, at: [0, 1]}
  - names: ["reqwest.{,blocking.}get", "reqwest.{,blocking.}Client{(),.new()}.{get,post,put,patch,delete,head}", "ureq.{get,post,put,delete}"]
    kind: url
  - {names: ["reqwest.{,blocking.}Client{(),.new()}.request"], kind: url, at: [1]}
  - {names: [print, println], kind: print, at: [all]}
  - {names: [eprint, eprintln, dbg, "{,log.,tracing.}{trace,debug,info,warn,error}"], kind: log, at: [all]}
  - {names: [anyhow, anyhow.anyhow], kind: error, at: [all]}

carriers:
  - names:
      - "{,std.path.}{Path.new,PathBuf.from}"
      - "{std,tokio}.process.Command.new"
      - "{String.from_utf8,String.from_utf8_lossy,serde_json.to_string,serde_json.to_string_pretty,shellexpand.tilde}"
      - "*{Content.text,TextContent.from,TextContent.new,CallToolResult.success,CallToolResult.text_content}"
    from: [0]
  - names: ["*.{trim,trim_start,trim_end,trim_matches,trim_start_matches,trim_end_matches,to_lowercase,to_uppercase,to_ascii_lowercase}"]
    from: [self]
  - {names: ["*.{display,to_str,to_string_lossy,as_bytes,as_os_str,components,parent,with_extension,chars}"], from: [self]}
  - {names: ["*.{collect,unwrap_or,unwrap_or_else,lock,current_dir,env,envs,stdin,stdout,stderr,kill_on_drop}"], as: same, from: [self]}
  - {names: ["serde_json.{from_value,from_str,to_value}", serde_json.Value.Object], as: same, from: [0]}
  - {names: ["*.get"], as: get}
  - {names: ["*.remove"], as: remove}
  - {names: ["*.{push,extend,arg,args}"], as: append, into: self}
  - {names: ["*.push_str"], as: concat, into: self}
  - {names: [write, writeln], as: concat, into: 0}
  - {names: ["*.{map,and_then,filter,filter_map,find,for_each,any,all,is_some_and}"], as: each}
  # A list of strings has a join too, which is told by the text that it is given.
  - {names: ["*.join"], as: path_resolve}
  - {names: ["*.replace"], as: replace}
  - {names: ["*.take"], as: slice}
  - {names: ["*.{split,split_whitespace,splitn}"], makes: [split], from: [self]}
  - {names: ["{url,reqwest}.Url.parse", std.path.absolute, path_clean.clean], makes: [normalised], from: [0]}
  - {names: ["*.{clean,absolutize,normalize}"], makes: [normalised], from: [self]}
  - {names: ["{std.fs,tokio.fs,dunce}.canonicalize"], makes: [links_resolved], from: [0]}
  - {names: ["*.canonicalize"], makes: [links_resolved], from: [self]}
  - {names: ["*.{host_str,host,domain}"], makes: [hostname], from: [self]}
  - {names: ["*.{scheme,extension}"], makes: [part], from: [self]}

sanitisers:
  - names: ["*.{len,count,is_empty,is_some,is_none,is_ok,is_err,exists,is_dir,is_file,ends_with,as_u64,as_i64,as_f64,as_bool}", uuid.Uuid.parse_str]
    for: [any, secret, size]
  - {names: ["*.{file_name,file_stem}", sanitize_filename.sanitize], for: [path]}
  - {names: ["shlex.{quote,try_quote}", shell_escape.escape, shell_words.quote], for: [shell]}
  - {names: [urlencoding.encode, percent_encoding.utf8_percent_encode], for: [url_part, host]}

guards:
  - {names: ["*.{is_absolute,has_root}"], for: [no_absolute], when: false, at: [self]}
  - {names: ["*.{is_loopback,is_private,is_link_local}"], for: [host], when: false, at: [self]}
  - {names: ["*.{is_ascii_alphanumeric,is_alphanumeric,is_ascii_digit}"], for: [any], when: true, at: [self]}
  - {names: ["*.starts_with"], as: path_prefix, at: [self], against: 0}
  - {names: ["*.{contains,contains_key}"], as: contains, at: [self], against: 0}
  - {names: ["*.is_match"], as: pattern, at: [0], against: self}

settings:
  - {keys: [danger_accept_invalid_certs, danger_accept_invalid_hostnames], values: ["true"], kind: certificates_unchecked}
