# A class is named without its package, and T.builder().key(value).build() reads as T(key=value).
language: java

calls:
  # A request or its client may have been given a timeout anywhere.
  - {names: ["HttpClient*.{send,sendAsync}", "RestTemplate*.{getForObject,getForEntity,postForObject,postForEntity,exchange}", "*.newCall"], class: http}
  - {names: ["RestTemplate*.delete"], class: http, effect: destructive}
  - {names: ["{URL,URI}*.openStream"], class: http, timeout: none}
  - {names: ["Runtime*.exec", ProcessBuilder], class: subprocess}
  - {names: ["ScriptEngine*.eval", "GroovyShell*.evaluate"], class: eval}
  - {names: [DriverManager.getConnection], class: database}
  - {names: ["Files.{delete,deleteIfExists}", "FileUtils.{deleteDirectory,forceDelete,deleteQuietly}", File().delete], class: file, effect: destructive}
  - {names: ["Files.{write,writeString,move,copy,createFile,newBufferedWriter,newOutputStream}", FileWriter, FileOutputStream], class: file, effect: write}
  - {names: [StdioServerTransportProvider], class: stdio}

sources:
  - {names: [System.getenv], kind: variable}
  - {names: ["ExceptionUtils.getStackTrace", "Throwables.getStackTraceAsString"], kind: traceback}
  - {names: ["Files.{readString,readAllBytes,readAllLines}", FileUtils.readFileToString], kind: file}

sinks:
  - {names: ["Runtime*.exec"], kind: command}
  - {names: [ProcessBuilder, "ProcessBuilder*.command"], kind: argv, at: [all]}
  - {names: ["ProcessBuilder*.directory"], kind: path}
  - {names: ["ScriptEngine*.eval", "GroovyShell*.evaluate", "*.parseExpression"], kind: eval}
  - names:
      - "*.{executeQuery,executeUpdate,executeLargeUpdate,execute,addBatch,prepareStatement,prepareCall}"
      - "*.{query,queryForList,queryForMap,queryForObject,queryForRowSet,update,batchUpdate,sql,createQuery,createNativeQuery}"
    kind: sql
  - names:
      - "Files.{readString,readAllBytes,readAllLines,lines,write,writeString,delete,deleteIfExists,list,walk,find}"
      - "Files.{newBufferedReader,newBufferedWriter,newInputStream,newOutputStream,newDirectoryStream,createFile,createDirectory,createDirectories}"
      - "FileUtils.{readFileToString,readFileToByteArray,writeStringToFile,write,deleteDirectory,forceDelete,deleteQuietly}"
      - "{FileReader,FileWriter,FileInputStream,FileOutputStream,RandomAccessFile}"
    kind: path
  - {names: ["Files.{copy,move,createSymbolicLink}"], kind: path, at: [0, 1]}
  - {names: ["File().{delete,listFiles,list,mkdirs,renameTo}"], kind: path, at: [self]}
  - {names: [HttpRequest, Request], kind: url, at: [0, uri, url]}
  - names:
      - "{HttpRequest.newBuilder,Jsoup.connect,HttpGet,HttpPost,HttpPut,HttpDelete}"
      - "HttpRequest*.uri"
      - "Request.Builder*.url"
      - "RestTemplate*.{getForObject,getForEntity,postForObject,postForEntity,exchange,put,delete}"
      - "*.{get,post,put,patch,delete}().uri"
    kind: url
  - {names: ["{URL,URI}*.{openStream,openConnection}"], kind: url, at: [self]}
  - {names: ["System.out.{print,println,printf}"], kind: print, at: [all]}
  - {names: ["System.err.{print,println,printf}"], kind: log, at: [all]}
  - {names: ["*.{setAttribute,addEvent,setTag}"], kind: trace, at: [all]}

carriers:
  - names:
      - "{String,StringBuilder,StringBuffer,String.valueOf,Objects.toString,URLDecoder.decode,InetAddress.getByName,InetAddress.getAllByName}"
      - "{TextContent,CallToolResult,McpSchema.TextContent,McpSchema.CallToolResult,Mono.just,CompletableFuture.completedFuture}"
      - "*.{writeValueAsString,toJson}"
  - names: ["*.{trim,strip,toLowerCase,toUpperCase,toString,getBytes,asText,getAsString,toFile,toPath,toURL,toURI,getParent,getParentFile}"]
    from: [self]
  - {names: ["*.{toAbsolutePath,getAbsolutePath,getAbsoluteFile}"], from: [self]}
  - {names: ["*.{arguments,stream,toList,toArray,collect,orElse,orElseThrow}", "*.matcher().{matches,find}"], as: same, from: [self]}
  - {names: [ArrayList, Objects.requireNonNull, "Optional.{of,ofNullable}", "*.{readValue,readTree,convertValue,valueToTree,fromJson}"], as: same, from: [0]}
  - {names: ["*.{get,getOrDefault,getString,path}"], as: get}
  - {names: ["*.remove"], as: remove}
  - {names: ["*.{add,addAll}"], as: append, into: self}
  - {names: ["*.append"], as: concat, into: self}
  - {names: ["*.concat"], as: concat}
  - {names: ["*.{map,flatMap,forEach,filter,anyMatch,allMatch,thenApply}"], as: each}
  - {names: [String.format, MessageFormat.format], as: format, from: [0]}
  - {names: ["*.formatted"], as: format, from: [self]}
  - {names: [String.join], as: join, from: [1]}
  - {names: [Path.of, Paths.get, File], as: path_join, from: [all]}
  - {names: ["*.resolve"], as: path_resolve}
  - {names: ["*.{replace,replaceAll}"], as: replace}
  - {names: ["*.substring"], as: slice}
  - {names: ["*.split"], makes: [split], from: [self]}
  - {names: [URI, URI.create, URL], makes: [normalised], from: [0]}
  - {names: ["*.normalize"], makes: [normalised], from: [self]}
  - {names: ["*.{toRealPath,getCanonicalPath,getCanonicalFile}"], makes: [links_resolved], from: [self]}
  - {names: ["*.relativize"], makes: [relative], from: [0]}
  - {names: ["*.getHost"], makes: [hostname], from: [self]}
  - {names: ["*.{getScheme,getProtocol}"], makes: [part], from: [self]}

sanitisers:
  - names:
      - "{Integer.parseInt,Integer.valueOf,Long.parseLong,Long.valueOf,Double.parseDouble,Boolean.parseBoolean,UUID.fromString,LocalDate.parse}"
      - "Math.*"
      - "*.{length,size,isEmpty,isBlank,isNotBlank,isPresent,isNull,hasText,endsWith,intValue,longValue,asInt,asLong,asBoolean,digest}"
      - "Files.{exists,notExists,isDirectory,isRegularFile,isReadable,isWritable,size}"
      - "File().{exists,isFile,isDirectory}"
    for: [any, secret, size]
  - {names: ["*.getFileName", File().getName, FilenameUtils.getName], for: [path]}
  - {names: [URLEncoder.encode, "UriUtils.{encode,encodePathSegment}"], for: [url_part, host]}
  - {names: ["*.{enquoteIdentifier,enquoteLiteral}"], for: [sql]}
  - {names: ["*.readNBytes"], for: [size]}

guards:
  - {names: ["*.isAbsolute"], for: [no_absolute], when: false, at: [self]}
  - {names: ["*.{isLoopbackAddress,isSiteLocalAddress,isLinkLocalAddress}"], for: [host], when: false, at: [self]}
  # Code that looks an address up is about to judge it.
  - {names: ["InetAddress.{getByName,getAllByName}"], for: [something], when: returns}
  - {names: ["*.startsWith"], as: path_prefix, at: [self], against: 0}
  - {names: ["*.{getCanonicalPath,getAbsolutePath,getPath,toString}().startsWith", String().startsWith], as: prefix, at: [self], against: 0}
  - {names: ["*.{contains,containsKey}"], as: contains, at: [self], against: 0}
  - {names: ["*.matches"], as: pattern, at: [self], against: 0}
  - {names: ["*.matcher"], as: pattern, at: [0], against: self}
  - {names: [Pattern.matches], as: pattern, at: [1], against: 0}

settings:
  - {keys: [setSSLHostnameVerifier, setHostnameVerifier, hostnameVerifier], values: [NoopHostnameVerifier, ALLOW_ALL_HOSTNAME_VERIFIER], kind: certificates_unchecked}
