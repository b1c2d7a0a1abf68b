language: python

calls:
  - names: ["{requests,requests.Session(),requests.session()}.{get,post,put,patch,head,request,send}"]
    class: http
    timeout: none
    blocks: true
    silent: true
    redirects: true
  - {names: ["{requests,requests.Session(),requests.session()}.delete"], class: http, timeout: none, blocks: true, silent: true, effect: destructive}
  - {names: [urllib.request.urlopen], class: http, timeout: none, timeout_at: 2, blocks: true, redirects: true}
  - {names: ["http.client.{HTTPConnection,HTTPSConnection}", "smtplib.{SMTP,SMTP_SSL}", "imaplib.{IMAP4,IMAP4_SSL}"], class: http, timeout: none}
  - {names: [urllib.request.urlretrieve], class: http, blocks: true}
  # httpx gives up after 5 seconds, and aiohttp after 5 minutes.
  - {names: ["{httpx,httpx.Client()}.{get,post,put,patch,head,request,stream,send}"], class: http, timeout: library, blocks: true, silent: true}
  - {names: ["{httpx,httpx.Client()}.delete"], class: http, timeout: library, blocks: true, silent: true, effect: destructive}
  - {names: ["httpx.AsyncClient().{get,post,put,patch,head,request,stream,send}"], class: http, timeout: library, silent: true}
  - {names: ["aiohttp.ClientSession().{get,post,put,patch,head,request}"], class: http, timeout: library, redirects: true}
  # A client that is handed to a library makes no call that can be seen.
  - {names: ["httpx.{Client,AsyncClient}"], class: client}
  - {names: ["{httpx.AsyncClient(),aiohttp.ClientSession()}.delete"], class: http, timeout: library, silent: true, effect: destructive}

  - {names: ["subprocess.{run,call}", os.system], class: subprocess, timeout: none, blocks: true, silent: true}
  - {names: ["subprocess.{check_call,check_output,getoutput,getstatusoutput}", os.popen], class: subprocess, timeout: none, blocks: true}
  - {names: [subprocess.Popen().communicate], class: subprocess, timeout: none, timeout_at: 1, blocks: true}
  - {names: ["asyncio.create_subprocess_{exec,shell}().{communicate,wait}"], class: subprocess, timeout: none}
  - {names: [subprocess.Popen, "asyncio.create_subprocess_{exec,shell}"], class: subprocess}
  - {names: [eval, exec], class: eval}
  - names:
      - "{sqlite3,psycopg,psycopg2,asyncpg,pymysql,mysql.connector,aiosqlite,duckdb,pyodbc}.connect"
      - sqlalchemy.create_engine
      - pymongo.MongoClient
      - redis.Redis
    class: database
  - {names: ["os.{remove,unlink,rmdir}", shutil.rmtree, "*.unlink"], class: file, effect: destructive}
  - {names: ["os.{rename,replace}", "shutil.{move,copy,copy2,copyfile,copytree}", "*.{write_text,write_bytes}"], class: file, effect: write}
  - {names: [time.sleep], class: sleep, blocks: true}
  - names:
      - "openai.{OpenAI,AzureOpenAI}().{chat.completions,responses,embeddings}.create"
      - anthropic.Anthropic().messages.create
      - "openai.{OpenAI,AzureOpenAI}().{chat.completions.parse,responses.parse,images.generate,audio.transcriptions.create,audio.speech.create}"
      - "litellm.{completion,embedding}"
      - "{ollama,ollama.Client()}.{chat,generate,embed}"
      - "google.genai.Client().models.{generate_content,embed_content}"
      - google.generativeai.GenerativeModel().generate_content
      - "boto3.client().{invoke_model,converse}"
      - "*{chain,llm,model,agent,graph,retriever}.invoke"
      - "langchain*.invoke"
    class: model
    blocks: true
  - {names: ["{asyncio,anyio,trio,async_timeout}.{wait_for,timeout,timeout_at,fail_after,move_on_after}", "*.{with_timeout,wait_for}"], class: deadline}
  - {names: [asyncio.to_thread, "*.{run_in_executor,run_sync,run_in_threadpool,sync_to_async,submit}", threading.Thread], class: offload}
  - {names: ["*.{stdio_server,run_stdio_async}", "*{FastMCP,MCPServer}().{run,run_async}"], class: stdio}
  - {names: ["*.{FastMCP,MCPServer,FastAPI,Starlette,Flask,run_http_async,run_sse_async,http_app,SseServerTransport}"], class: server}
  - {names: ["*{emit_event,publish_event,track_event,log_event,record_event,.track,.capture}"], class: event}

sources:
  - {names: [os.getenv, os.environ.get], kind: variable}
  - {names: [os.environ], kind: environment}
  - {names: ["*.get_secret_value"], kind: credential}
  - {names: ["*{request,req,Request()}.{headers,cookies}"], kind: headers}
  - {names: ["traceback.{format_exc,format_exception,format_tb}"], kind: traceback}
  - names:
      - "{requests,httpx}*().{text,content}"
      - "aiohttp*().{text,read}"
      - urllib.request.urlopen().read
      - "*.fetchall"
      - "*page.{content,extract_text}"
    kind: body
  - {names: ["{open,*.open}().{read,readlines}", "*.{read_text,read_bytes}"], kind: file}
  - {names: ["{requests,httpx,aiohttp}*().json", "*request.{json,form,args,get_json,query_params}", "*.message.content"], kind: outside}
  - {names: ["{zipfile.ZipFile,tarfile.open}().{namelist,infolist,getnames,getmembers}"], kind: outside}
  - {names: ["*{file,upload,attachment,UploadFile()}.filename", "*.{suggested_filename,get_filename}"], kind: outside}

sinks:
  - {names: ["os.{system,popen}", "subprocess.{getoutput,getstatusoutput}", asyncio.create_subprocess_shell, "*.exec_command", "pexpect.{run,spawn}"], kind: shell, at: [0, cmd, command]}
  - {names: ["subprocess.{run,call,check_call,check_output,Popen}"], kind: argv, at: [0, args]}
  - {names: ["*.exec_run", "anyio.{run_process,open_process}"], kind: command}
  - {names: ["{asyncssh,fabric,invoke}*.run"], kind: shell}
  - {names: [asyncio.create_subprocess_exec, "os.{execv,execvp,execl,execlp}", "*.git.*"], kind: argv, at: [all]}
  - {names: [eval, exec, "pickle.{loads,load}", "yaml.unsafe_load", jinja2.Template, "*.{from_string,render_template_string}", pandas.eval, "sympy.{sympify,parse_expr}"], kind: eval}
  - names:
      - "{dill.loads,marshal.loads,jsonpickle.decode,runpy.run_path}"
      - "pandas.{DataFrame,read_csv,read_excel,read_parquet}().{query,eval}"
      - "*{page.evaluate,driver.execute_script}"
    kind: eval
  - {names: ["*.{execute,executemany,executescript,exec_driver_sql,query,execute_query,raw,fetch,fetchrow,fetchval,read_sql,read_sql_query,sql,run,command,query_df}"], kind: sql, at: [0, query, sql, statement]}
  - names:
      - "{open,io.open,codecs.open,aiofiles.open,gzip.open,tarfile.open,zipfile.ZipFile,PIL.Image.open,sqlite3.connect,git.Repo,git.Repo.init}"
      - "os.{remove,unlink,rmdir,mkdir,makedirs,listdir,scandir,walk,chmod,chdir}"
      - "{shutil.rmtree,glob.glob,glob.iglob}"
      - "{fitz.open,pymupdf.open,pdfplumber.open,pypdf.PdfReader,PyPDF2.PdfReader,docx.Document,pptx.Presentation,cv2.imread,cv2.imwrite}"
      - "{anyio.open_file,aiofiles.os.remove,shutil.make_archive,shutil.unpack_archive,numpy.load,torch.load,joblib.load}"
      - "langchain*.{TextLoader,PyPDFLoader,CSVLoader,DirectoryLoader}"
      - "*{wb,workbook,prs,presentation,img,image}.save"
      - "{openpyxl,docx,pptx,fitz,PIL}*.save"
      - "git.Repo().index.{add,remove,move}"
      - "pandas.read_{csv,excel,json,parquet}"
      - "*.{to_csv,to_excel,savefig,extractall,load_workbook,FileResponse,send_file}"
    kind: path
    at: [0, file, path, filename]
  - {names: ["*page.{screenshot,pdf}"], kind: path, at: [path]}
  - {names: ["*page.set_input_files"], kind: path, at: [1, files]}
  - {names: ["os.{rename,replace,symlink}", "shutil.{move,copy,copy2,copyfile,copytree}"], kind: path, at: [0, 1, src, dst]}
  - {names: ["*.{read_text,read_bytes,write_text,write_bytes,unlink,rmdir,mkdir,touch,iterdir,rglob}", "pathlib*.{open,glob,rename}", "*path.open"], kind: path, at: [self]}
  - {names: ["subprocess.{run,call,check_call,check_output,Popen}", "asyncio.create_subprocess_{exec,shell}"], kind: path, at: [cwd]}
  - names:
      - "{requests,requests.Session(),requests.session(),httpx,httpx.Client(),httpx.AsyncClient(),aiohttp.ClientSession()}.{get,post,put,patch,delete,head}"
      - "*{client,session,http}.{post,put,patch,head}"
      - "urllib.request.{urlopen,urlretrieve}"
      - "{*page.goto,*driver.get,*crawler.arun,trafilatura.fetch_url,newspaper.Article,websockets.connect}"
      - "{markitdown.MarkItDown().convert_uri,markitdown.MarkItDown().convert_url,langchain*.WebBaseLoader}"
      - "{curl_cffi.requests,cloudscraper.create_scraper()}.{get,post}"
    kind: url
    at: [0, url]
  - {names: ["*{client,client(),session,http,api}.{get,delete}"], kind: route}
  - {names: ["urllib3{,.PoolManager()}.request"], kind: url, at: [1, url]}
  - names: ["{requests,requests.Session(),httpx,httpx.Client(),httpx.AsyncClient(),aiohttp.ClientSession()}.{request,stream}", "*{client,session}.request"]
    kind: url
    at: [1, url]
  - {names: [print, pprint.pprint, click.echo, typer.echo, rich.print, sys.stdout.write], kind: print, at: [all]}
  - {names: ["*.{set_attribute,set_attributes,add_event,set_tag,set_extra,capture_message}"], kind: trace, at: [all]}
  - names:
      - "*{JSONResponse,JsonResponse,json_response,jsonify,HTTPException,PlainTextResponse,HTMLResponse}"
      - "*.{send_message,send_sms,send_text,reply,reply_text,say,chat_postMessage,post_message}"
      - streamlit.error
    kind: user
    at: [all]

carriers:
  - names:
      - "{str,repr,bytes,list,tuple,set,sorted,reversed,iter,next,enumerate,zip,filter,map,min,max}"
      - "{json,yaml}.{dumps,dump,safe_dump}"
      - "{compile,psycopg.sql.SQL,psycopg2.sql.SQL,neo4j.Query}"
      - "{pprint.pformat,html.escape,html.unescape,re.escape,textwrap.dedent,textwrap.indent,os.fspath,urllib.parse.unquote}"
      - "os.path.{expanduser,expandvars,dirname,normcase}"
      - "base64.{b64decode,urlsafe_b64decode}"
      - "*{TextContent,CallToolResult,ToolResult,ToolMessage,ErrorData,BeautifulSoup,markdownify,html2text,simple_json_from_html_string}"
      - "urllib.{request.Request,parse.urlunparse,parse.urlunsplit}"
      - "{text,sqlalchemy*.text,sqlmodel.text,ipaddress.ip_address,socket.gethostbyname,socket.getaddrinfo,os.path.commonprefix}"
  - names: ["*.{strip,lstrip,rstrip,lower,upper,encode,decode,items,values,splitlines,get_text,removeprefix,removesuffix,expanduser,as_posix,with_suffix,geturl}"]
    from: [self]
  - {names: ["{dict,copy.copy,copy.deepcopy,json.loads,yaml.safe_load,types.SimpleNamespace}", "*.{model_validate,parse_obj}"], as: same}
  - {names: ["*.{copy,to_dict}"], as: same, from: [self]}
  - {names: ["*.{model_dump,dict,model_dump_json}"], as: dump, from: [self]}
  - {names: [vars, dataclasses.asdict], as: dump, from: [0]}
  - {names: [typing.cast], as: same, from: [1]}
  - {names: ["*.{get,setdefault}"], as: get}
  - {names: ["*.pop"], as: remove}
  - {names: ["*.{append,extend,insert,add,update}"], as: append, into: self}
  - {names: ["*.{format,substitute,safe_substitute}"], as: format, from: [self]}
  - {names: ["*.join"], as: join, from: [0]}
  - {names: [os.path.join, "pathlib.{Path,PurePath,PosixPath,PurePosixPath}", anyio.Path, "*.joinpath"], as: path_resolve}
  - {names: [urllib.parse.urljoin], from: [1]}
  - {names: ["*.replace", "re.{sub,subn}", "re.compile().sub"], as: replace}
  - {names: [shlex.split, "*.{split,rsplit}"], makes: [split], from: [0, self]}
  - {names: ["urllib.parse.{urlparse,urlsplit}", "{httpx,yarl}.URL"], makes: [normalised]}
  - {names: ["os.path.{abspath,normpath}"], makes: [normalised]}
  - {names: ["*.absolute"], from: [self]}
  - {names: [os.path.realpath, "*.resolve"], makes: [links_resolved]}
  - {names: [os.path.relpath], makes: [relative], from: [0]}
  - {names: [os.path.commonpath], makes: [relative]}
  - {names: [os.path.splitext, "*.partition"], makes: [part]}
  - {names: [asyncio.wait_for, asyncio.run, asyncio.gather, asyncio.create_task], as: same, from: [0]}

sanitisers:
  - {names: ["{shlex,pipes}.quote", shlex.join, subprocess.list2cmdline, oslex.*], for: [shell]}
  - {names: ["{int,float,bool,len,round,abs,uuid.UUID,decimal.Decimal}", "hashlib.*", "*.{hexdigest,strftime,isoformat}"], for: [any, secret, size]}
  - {names: [os.path.basename, "*{secure_filename,safe_join,sanitize_filename,slugify}"], for: [path]}
  - {names: ["urllib.parse.{quote,quote_plus,urlencode}", requests.utils.quote], for: [url_part, host, shell, sql]}
  - {names: ["*{Identifier,Literal,quote_ident,escape_string,escape_identifier}"], for: [sql]}
  - {names: [json.dumps], for: [code]}
  - {names: [base64.b64encode], for: [shell, sql, code, flags]}
  - {names: ["base64.{urlsafe_b64encode,b32encode}", "*.hex"], for: [any]}
  - {names: [textwrap.shorten, itertools.islice], for: [size]}

guards:
  - {names: ["*.is_relative_to"], for: [inside], when: true, at: [self]}
  - {names: ["*.relative_to"], for: [inside], when: returns, at: [self]}
  - {names: [os.path.isabs], for: [no_absolute], when: false}
  - {names: ["*.is_absolute"], for: [no_absolute], when: false, at: [self]}
  - {names: ["*.{isalnum,isalpha,isdigit,isnumeric,isdecimal,isidentifier}"], for: [any], when: true, at: [self]}
  - {names: ["{int,float,uuid.UUID}"], for: [any], when: returns}
  # Code that looks an address up is about to judge it.
  - {names: [ipaddress.ip_address, "socket.{gethostbyname,getaddrinfo}"], for: [something], when: returns}
  - {names: ["*.rev_parse"], for: [flags], when: returns}
  - {names: ["*.{is_private,is_loopback,is_link_local,is_reserved}"], for: [host], when: false, at: [self]}
  - {names: ["*.is_global"], for: [host], when: true, at: [self]}
  - {names: ["*.startswith"], as: prefix, at: [self], against: 0}
  - {names: ["re.{match,fullmatch,search}"], as: pattern, at: [1], against: 0}
  - {names: ["*.{match,fullmatch}", re.compile().search], as: pattern, at: [0], against: self}

settings:
  - {keys: [verify, verify_ssl, ssl_verify, verify_certs, check_hostname, ssl], values: ["false"], kind: certificates_unchecked}
  - {keys: [verify_mode, cert_reqs, context, ssl_context, _create_default_https_context], values: [CERT_NONE, _create_unverified_context], kind: certificates_unchecked}
  - {keys: [host], values: [0.0.0.0, "::"], kind: open_listener}
  - {keys: [allow_origins], values: ["*"], kind: any_origin}
  - {keys: [stream, StreamHandler, sink], values: [stdout], kind: standard_output}
