language: go

calls:
  - {names: ["http.{Get,Post,PostForm,Head}", "{http.DefaultClient,http.Client()}.{Get,Post,PostForm,Head}"], class: http, timeout: none, redirects: true}
  - {names: ["{http.DefaultClient,http.Client()}.Do"], class: http, timeout: none}
  - {names: [exec.Command], class: subprocess, timeout: none}
  - {names: [exec.CommandContext], class: subprocess}
  - {names: [sql.Open, pgx.Connect, pgxpool.New, gorm.Open], class: database}
  - {names: ["os.{Remove,RemoveAll}"], class: file, effect: destructive}
  - {names: ["os.{Rename,WriteFile,Create}"], class: file, effect: write}
  - {names: ["context.{WithTimeout,WithDeadline}"], class: deadline}
  - {names: ["*.{ServeStdio,NewStdioServer,StdioTransport,NewStdioTransport}"], class: stdio}
  - {names: ["*{EmitEvent,PublishEvent,TrackEvent,LogEvent,RecordEvent,.Track,.Capture}"], class: event}

sources:
  - {names: ["os.{Getenv,LookupEnv}"], kind: variable}
  - {names: [os.Environ], kind: environment}
  - {names: [http.Request().Header, "*{req,request}.Header", "httputil.{DumpRequest,DumpRequestOut}"], kind: headers}
  - {names: [debug.Stack], kind: traceback}
  - {names: ["{io,ioutil}.ReadAll"], kind: body}
  - {names: ["{os,ioutil}.ReadFile"], kind: file}
  - {names: ["http.Request().{FormValue,PathValue,URL.Query}"], kind: outside}
  - {names: ["tar.NewReader().Next", "zip.{OpenReader,NewReader}().File", "*{header,Header}.Filename"], kind: outside}

sinks:
  - {names: [exec.Command], kind: argv, at: [all]}
  - {names: [exec.CommandContext], kind: argv, at: [rest]}
  - {names: ["*.{Query,QueryRow,Exec,Raw,Prepare,Queryx,Select,Where}"], kind: sql, at: [0, 1]}
  - {names: ["*.{QueryContext,QueryRowContext,ExecContext,PrepareContext}"], kind: sql, at: [1]}
  - {names: ["{os,ioutil}.{Open,OpenFile,Create,ReadFile,WriteFile,ReadDir,Remove,RemoveAll,Mkdir,MkdirAll,Chmod}", "filepath.{Walk,WalkDir,Glob}"], kind: path}
  - {names: ["os.{Rename,Symlink}"], kind: path, at: [0, 1]}
  - {names: ["exec.{Command,CommandContext}().Dir"], kind: path, at: [assigned]}
  - {names: ["http.{Get,Post,PostForm,Head}", "{http.DefaultClient,http.Client()}.{Get,Post,PostForm,Head}"], kind: url}
  - {names: [http.NewRequest, "*{client,Client()}.NewRequest"], kind: url, at: [1]}
  - {names: ["resty*.{Get,Post,Put,Patch,Delete}"], kind: url}
  - {names: [http.ServeFile], kind: path, at: [2]}
  - {names: [http.NewRequestWithContext], kind: url, at: [2]}
  - {names: ["fmt.{Print,Printf,Println}"], kind: print, at: [all]}
  - {names: ["*.{SetAttributes,AddEvent,SetTag,SetExtra,CaptureMessage}"], kind: trace, at: [all]}
  - {names: [errors.New, fmt.Errorf], kind: error, at: [all]}
  - {names: [http.Error, "*.{SendMessage,Reply,PostMessage}"], kind: user, at: [all]}

carriers:
  - {names: ["strings.{TrimSpace,Trim,TrimLeft,TrimRight,TrimPrefix,TrimSuffix,ToLower,ToUpper}", "json.{Marshal,MarshalIndent}", filepath.Dir], from: [0]}
  - names:
      - "{string,url.UserPassword,fmt.Sprint,fmt.Sprintln,errors.New,filepath.ToSlash,filepath.FromSlash,os.ExpandEnv,html.EscapeString,strconv.Quote}"
      - "{net.ParseIP,net.LookupIP,net.LookupHost,netip.ParseAddr,net.SplitHostPort,bytes.NewReader,strings.NewReader}"
      - "{slog,zap,attribute}.{String,Any}"
      - "*.{NewToolResultText,NewToolResultError,NewTextContent,LookupIPAddr}"
  - {names: ["*.{String,Bytes,Error}"], from: [self]}
  - {names: ["*.{GetArguments,Clone}"], as: same, from: [self]}
  - {names: ["*.{Get,GetString,RequireString,GetStringSlice,RequireStringSlice}", mcp.ParseString], as: get}
  - {names: ["*.Del"], as: remove}
  - {names: [json.Unmarshal, mapstructure.Decode], as: same, from: [0], into: 1}
  - {names: ["*.BindArguments"], as: same, from: [self], into: 0}
  - {names: [append], as: append}
  - {names: ["*.{WriteString,Write}"], as: append, into: self}
  - {names: ["fmt.{Sprintf,Errorf}"], as: format, from: [0]}
  - {names: [fmt.Fprintf], as: format, from: [1], into: 0}
  - {names: ["*.JoinPath"], as: concat}
  - {names: [strings.Join], as: join, from: [0]}
  - {names: ["{filepath,path}.Join"], as: path_join, makes: [normalised]}
  - {names: ["strings.{Replace,ReplaceAll}", "*.ReplaceAllString"], as: replace}
  - {names: ["strings.{Fields,Split,SplitN}"], makes: [split], from: [0]}
  - {names: ["{filepath,path}.{Clean,Abs}", "url.{Parse,ParseRequestURI}"], makes: [normalised]}
  - {names: [filepath.EvalSymlinks], makes: [links_resolved]}
  - {names: [filepath.Rel], makes: [relative], from: [1]}
  - {names: ["*.Hostname"], makes: [hostname], from: [self]}
  - {names: [filepath.Ext], makes: [part]}

sanitisers:
  - {names: [len, "strconv.{Atoi,Itoa,ParseInt,ParseUint,ParseFloat,ParseBool,FormatInt}", "sha256.*", "*.{GetInt,RequireInt,GetBool,GetFloat}"], for: [any, secret, size]}
  - {names: ["{filepath,path}.Base", "*.SecureJoin"], for: [path]}
  - {names: ["url.{PathEscape,QueryEscape}", url.Values().Encode], for: [url_part, host]}
  - {names: ["*.{QuoteIdentifier,QuoteLiteral}"], for: [sql]}
  - {names: [shellescape.Quote, shellquote.Join], for: [shell]}
  - {names: [io.LimitReader, http.MaxBytesReader], for: [size]}

guards:
  - {names: [filepath.IsLocal, fs.ValidPath], for: [path], when: true}
  # Code that looks an address up is about to judge it.
  - {names: ["net.{ParseIP,LookupIP,LookupHost}", netip.ParseAddr], for: [something], when: returns}
  - {names: ["{filepath,path}.IsAbs"], for: [no_absolute], when: false}
  - {names: ["*.{IsLoopback,IsPrivate,IsLinkLocalUnicast}"], for: [host], when: false, at: [self]}
  - {names: [strings.HasPrefix], as: prefix, at: [0], against: 1}
  - {names: ["{strings,slices}.Contains", strings.ContainsAny], as: contains, at: [0], against: 1}
  - {names: ["*.MatchString"], as: pattern, at: [0], against: self}
  - {names: [regexp.MatchString], as: pattern, at: [1], against: 0}

settings:
  - {keys: [InsecureSkipVerify], values: ["true"], kind: certificates_unchecked}
  - {keys: [Start, ListenAndServe], values: [0.0.0.0], kind: open_listener}
  - {keys: [SetOutput, NewTextHandler, NewJSONHandler], values: [Stdout], kind: standard_output}
  - {keys: [Stdout], values: [Stdout], kind: child_output}
