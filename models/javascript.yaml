# TypeScript too.
language: javascript

calls:
  - {names: [axios, "{axios,axios.create(),axios.AxiosInstance()}.{get,post,put,patch,head,request}"], class: http, timeout: none, redirects: true}
  - {names: ["{axios,axios.create(),axios.AxiosInstance()}.delete"], class: http, timeout: none, effect: destructive}
  # Node's own fetch gives up after 5 minutes.
  - {names: [fetch, globalThis.fetch, undici.fetch], class: http, timeout: library, silent: true, redirects: true}
  - {names: [got, "got.{get,post,put,patch,head}"], class: http, timeout: none, redirects: true}
  - {names: [node-fetch, cross-fetch], class: http, timeout: none, silent: true, redirects: true}
  - {names: ["child_process.{exec,execFile}"], class: subprocess, timeout: none}
  - {names: ["child_process.{execSync,execFileSync,spawnSync}"], class: subprocess, timeout: none, blocks: true}
  - {names: [child_process.spawn, "execa{,.execa,.execaCommand}"], class: subprocess}
  - {names: [eval, Function, "vm.{runInNewContext,runInThisContext,runInContext,Script}"], class: eval}
  - {names: ["pg.{Pool,Client}", mongodb.MongoClient, "mysql2{,/promise}.{createConnection,createPool}", better-sqlite3], class: database}
  - {names: ["{fs,fs.promises,fs-extra}.{rm,rmSync,unlink,unlinkSync,rmdir,rmdirSync,remove}"], class: file, effect: destructive}
  - {names: ["{fs,fs.promises,fs-extra}.{writeFile,writeFileSync,appendFile,appendFileSync,rename,renameSync,copyFile}"], class: file, effect: write}
  - {names: [winston.transports.Console, pino, pino.pino], class: logger}
  - {names: [Promise.race, "*{withTimeout,pTimeout,withDeadline}", p-timeout], class: deadline}
  - {names: ["*{StdioServerTransport,serveStdio}"], class: stdio}
  - {names: [express, fastify, hono.Hono, "*.{StreamableHTTPServerTransport,SSEServerTransport,createMcpExpressApp}"], class: server}
  - {names: ["*{emitEvent,publishEvent,trackEvent,logEvent,recordEvent,track,capture}"], class: event}

sources:
  - {names: [process.env], kind: environment}
  - {names: ["*{request,req}.headers"], kind: headers}
  - {names: ["*.stack"], kind: traceback}
  - {names: ["{fetch,node-fetch,cross-fetch}().text", "*.{find,aggregate}().toArray", "*page.content"], kind: body}
  - {names: ["{fs,fs.promises,fs-extra}.{readFile,readFileSync}"], kind: file}
  - {names: ["{fetch,node-fetch}().json", "axios*().data", "*req.{body,query,params}", "*.graphql", "*.message.content"], kind: outside}
  - {names: ["*.{originalname,suggestedFilename,entryName}"], kind: outside}

sinks:
  - {names: ["child_process.{exec,execSync}", shelljs.exec, "execa.{execaCommand,execaCommandSync}"], kind: shell}
  - {names: ["{ssh2.Client().exec,*ssh.execCommand,node-ssh.NodeSSH().execCommand}", "run-applescript.runAppleScript{,Sync}"], kind: shell}
  - {names: ["simple-git{,.simpleGit}().{raw,diff,log,show,clone,fetch,pull,push,checkout}"], kind: argv, at: [0, 1]}
  - {names: ["*{page.evaluate,.executeJavaScript}"], kind: eval}
  - {names: ["*{db.get,db.any,db.one,db.none,.whereRaw,.havingRaw}"], kind: sql}
  - {names: ["child_process.{spawn,spawnSync,execFile,execFileSync}", "execa{,.execa,.execaSync}", cross-spawn, Bun.spawn], kind: argv, at: [0, 1]}
  - {names: [eval, Function, "vm.{runInNewContext,runInThisContext,runInContext,Script}"], kind: eval}
  - {names: ["*.{query,execute,exec,run,all,prepare,raw,unsafe,$queryRawUnsafe,$executeRawUnsafe,executeSQL}"], kind: sql, at: [0, sql, text, query]}
  - names:
      - "{fs,fs.promises,fs-extra}.{readFile,writeFile,appendFile,readdir,rm,rmdir,unlink,mkdir,open,opendir,chmod}{,Sync}"
      - "{fs,fs-extra}.{createReadStream,createWriteStream,outputFile,remove}"
      - "Bun.{file,write}"
      - "Deno.{readFile,readTextFile,writeFile,writeTextFile,remove}"
      - "{sharp,xlsx.readFile,adm-zip,fs-extra.readJson,fs-extra.writeJson,fs-extra.ensureDir}"
      - "*.sendFile"
    kind: path
  - {names: ["{fs,fs.promises,fs-extra}.{rename,copyFile,cp,symlink,move,copy}{,Sync}"], kind: path, at: [0, 1]}
  - {names: ["child_process.{exec,spawn,execFile}{,Sync}"], kind: path, at: [cwd]}
  - {names: ["*page.{screenshot,pdf}"], kind: path, at: [path]}
  - {names: ["*{client,Client,api,Api,http,axiosInstance}.{get,post,put,patch,delete}"], kind: route}
  - names:
      - "{fetch,globalThis.fetch,undici.fetch,undici.request,node-fetch,cross-fetch,axios,got,ky}"
      - "{axios,axios.create(),axios.AxiosInstance(),got,ky}.{get,post,put,patch,delete,head,request}"
      - "{http,https}.{get,request}"
      - "{*page.goto,ofetch.ofetch,superagent.get,superagent.post,jsdom.JSDOM.fromURL,rss-parser().parseURL}"
    kind: url
    at: [0, url]
  - {names: ["console.{log,info,debug,dir,table}", process.stdout.write], kind: print, at: [all]}
  - {names: ["*.{setAttribute,setAttributes,addEvent,setTag,setExtra,captureMessage}"], kind: trace, at: [all]}
  - {names: ["*{res,res.status()}.{send,json,end}", "*Response.json", "*.{sendMessage,reply,say,postMessage}"], kind: user, at: [all]}

carriers:
  - names:
      - "{String,Array.from,Object.entries,Object.values,Object.fromEntries,JSON.stringify,Buffer.from,util.inspect,decodeURIComponent,encodeURI}"
      - "{path.dirname,url.fileURLToPath,Request,dns.lookup,dns.promises.lookup,dns/promises.lookup}"
      - "*{JSON.stringify,YAML.stringify,yaml.dump,.turndown,htmlToText,escapeHtml}"
  - names: ["*.{trim,trimStart,trimEnd,toLowerCase,toUpperCase,toString,flat,sort,reverse,normalize,padEnd,padStart,at,shift,pop}"]
    from: [self]
  - {names: ["*.concat"]}
  - {names: [JSON.parse, structuredClone, Object.assign, Object.freeze, "Promise.{resolve,all,race}"], as: same}
  - {names: ["*.{parse,parseAsync}"], as: same, from: [0]}
  - {names: ["*.{safeParse,safeParseAsync}"], as: same, from: [0], into: data}
  - {names: ["*.get"], as: get}
  - {names: ["*.{push,unshift,add,set}"], as: append, into: self}
  - {names: ["*.{map,flatMap,forEach,then,some,every,find,filter}"], as: each}
  - {names: [util.format], as: format, from: [0]}
  - {names: ["*.join"], as: join, from: [self]}
  - {names: ["{path,path.posix}.join"], as: path_join, makes: [normalised]}
  - {names: ["{path,path.posix}.resolve"], as: path_resolve, makes: [normalised]}
  - {names: ["*.{replace,replaceAll}"], as: replace}
  - {names: ["*.{slice,substring,substr}"], as: slice}
  - {names: ["*.split"], makes: [split], from: [self]}
  - {names: [URL, url.URL, url.parse, "{path,path.posix}.normalize"], makes: [normalised], from: [0]}
  - {names: ["{fs,fs.promises,fs-extra}.{realpath,realpathSync}", fs.realpathSync.native], makes: [links_resolved], from: [0]}
  - {names: [path.relative], makes: [relative], from: [1]}
  - {names: [path.extname, path.parse], makes: [part]}

sanitisers:
  - {names: ["{Number,Boolean,parseInt,parseFloat,BigInt}", "Number.{parseInt,parseFloat}", "Math.*", "*.{digest,toISOString,toFixed}"], for: [any, secret, size]}
  - {names: [JSON.stringify], for: [code]}
  - {names: [shell-quote.quote, shell-escape, "shescape.{quote,escape}"], for: [shell]}
  - {names: ["{path,path.posix}.basename", sanitize-filename, filenamify, slugify], for: [path]}
  - {names: [encodeURIComponent, URLSearchParams, "querystring.{escape,stringify}"], for: [url_part, host]}
  - {names: ["*.{escapeId,escapeIdentifier,escapeLiteral}", "{mysql,mysql2,sqlstring}.escape"], for: [sql]}

guards:
  - {names: ["{path,path.posix,path.win32}.isAbsolute"], for: [no_absolute], when: false}
  # Code that looks an address up is about to judge it.
  - {names: ["{dns,dns.promises,dns/promises}.lookup", "ipaddr.js.{parse,process}"], for: [something], when: returns}
  - {names: [is-path-inside], for: [inside], when: true}
  - {names: ["Number.{isInteger,isFinite}"], for: [any], when: true}
  - {names: ["*.startsWith"], as: prefix, at: [self], against: 0}
  - {names: ["*.{includes,has,hasOwnProperty}"], as: contains, at: [self], against: 0}
  - {names: ["*.test"], as: pattern, at: [0], against: self}
  - {names: ["*.match"], as: pattern, at: [self], against: 0}

settings:
  - {keys: [rejectUnauthorized, strictSSL], values: ["false"], kind: certificates_unchecked}
  - {keys: [NODE_TLS_REJECT_UNAUTHORIZED], values: ["0"], kind: certificates_unchecked}
  - {keys: [host, hostname, listen], values: [0.0.0.0, "::"], kind: open_listener}
  - {keys: [Access-Control-Allow-Origin, cors], values: ["*", origin], kind: any_origin}
  - {keys: [origin], values: ["*", "true"], kind: any_origin}
  - {keys: [destination], values: ["1", stdout], kind: standard_output}
  - {keys: [stdio], values: [inherit], kind: child_output}
