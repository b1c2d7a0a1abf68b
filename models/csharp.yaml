# A class is named without its namespace, and what an initializer sets counts as a keyword argument.
language: csharp

calls:
  # An HttpClient gives up after 100 seconds.
  - names: ["{HttpClient(),*CreateClient()}.{GetAsync,GetStringAsync,GetByteArrayAsync,GetStreamAsync,GetFromJsonAsync,PostAsync,PostAsJsonAsync,SendAsync}"]
    class: http
    timeout: library
  - {names: ["{HttpClient(),*CreateClient()}.{PutAsync,PutAsJsonAsync,PatchAsync}"], class: http, timeout: library, effect: write}
  - {names: ["{HttpClient(),*CreateClient()}.DeleteAsync"], class: http, timeout: library, effect: destructive}
  - {names: ["{,System.Diagnostics.}Process.Start", Process().Start], class: subprocess}
  - {names: ["CSharpScript.{EvaluateAsync,RunAsync}"], class: eval}
  - {names: ["{Sql,Npgsql,MySql,Sqlite,SQLite}Connection"], class: database}
  - {names: ["{,System.IO.}{File,Directory}.Delete"], class: file, effect: destructive}
  - {names: ["{,System.IO.}File.{WriteAllText,WriteAllBytes,WriteAllLines,AppendAllText}{,Async}", "File.{Move,Copy,Create}"], class: file, effect: write}
  - {names: ["*.WithStdioServerTransport", StdioServerTransport], class: stdio}
  - {names: ["*.TrackEvent"], class: event}

sources:
  - {names: ["{,System.}Environment.GetEnvironmentVariable"], kind: variable}
  - {names: ["{,System.}Environment.GetEnvironmentVariables"], kind: environment}
  - {names: ["*.StackTrace"], kind: traceback}
  - {names: ["*.Content.ReadAsStringAsync", "{HttpClient(),*CreateClient()}.GetStringAsync"], kind: body}
  - {names: ["{,System.IO.}File.{ReadAllText,ReadAllBytes,ReadAllLines}{,Async}"], kind: file}

sinks:
  - {names: ["{,System.Diagnostics.}{ProcessStartInfo,Process.Start}"], kind: command, at: [1, 0]}
  - {names: ["{,System.Diagnostics.}ProcessStartInfo", new], kind: command, at: [Arguments, FileName, 0]}
  - {names: ["{,System.Diagnostics.}ProcessStartInfo", new], kind: command, at: [ArgumentList, FileName, 0]}
  - {names: [ProcessStartInfo().Arguments, "*.StartInfo.Arguments"], kind: command, at: [assigned]}
  - {names: ["{,System.Diagnostics.}Process.Start"], kind: argv}
  - {names: [Process().Start], kind: argv, at: [self]}
  - {names: ["{,System.Diagnostics.}ProcessStartInfo"], kind: path, at: [WorkingDirectory]}
  - {names: ["*.AddScript"], kind: shell}
  - {names: ["CSharpScript.{EvaluateAsync,RunAsync}"], kind: eval}
  - names:
      - "{Sql,Npgsql,MySql,Sqlite,SQLite,Oracle,Odbc}Command"
      - "{SqlDataAdapter,QueryDefinition}"
      - "*.{Query,QueryFirst,QueryFirstOrDefault,QuerySingle,QuerySingleOrDefault,Execute,ExecuteScalar,ExecuteSqlRaw}{,Async}"
      - "*.{FromSqlRaw,SqlQueryRaw,CreateCommand}"
    kind: sql
    at: [0, CommandText, sql]
  - {names: ["*.CommandText"], kind: sql, at: [assigned]}
  - names:
      - "{,System.IO.}File.{ReadAllText,ReadAllBytes,ReadAllLines,ReadLines,WriteAllText,WriteAllBytes,WriteAllLines,AppendAllText}{,Async}"
      - "{,System.IO.}File.{Open,OpenRead,OpenWrite,OpenText,Create,CreateText,Delete}"
      - "{,System.IO.}Directory.{Delete,CreateDirectory,GetFiles,GetDirectories,GetFileSystemEntries,EnumerateFiles,EnumerateDirectories}"
      - FileStream
    kind: path
  - {names: ["{,System.IO.}{File,Directory}.{Move,Copy}"], kind: path, at: [0, 1]}
  - names:
      - "{HttpClient(),*CreateClient()}.{GetAsync,GetStringAsync,GetByteArrayAsync,GetStreamAsync,GetFromJsonAsync}"
      - "{HttpClient(),*CreateClient()}.{PostAsync,PostAsJsonAsync,PutAsync,PutAsJsonAsync,PatchAsync,DeleteAsync}"
      - "{WebRequest.Create,WebClient().DownloadString,WebClient().DownloadFile}"
    kind: url
  - {names: [HttpRequestMessage], kind: url, at: [1, RequestUri]}
  - {names: ["{Console,Console.Out,System.Console}.{Write,WriteLine}"], kind: print, at: [all]}
  - {names: ["Console.Error.{Write,WriteLine}"], kind: log, at: [all]}
  - {names: ["*.{SetTag,AddTag,AddEvent}"], kind: trace, at: [all]}

carriers:
  - names:
      - "{StringBuilder,Convert.ToString,Uri.UnescapeDataString,Path.GetDirectoryName,Path.ChangeExtension,Path.TrimEndingDirectorySeparator}"
      - "{JsonSerializer.Serialize,JsonConvert.SerializeObject,Dns.GetHostAddresses,Dns.GetHostAddressesAsync,IPAddress.Parse}"
    from: [0]
  - {names: [TextContentBlock, CallToolResult]}
  - names: ["*.{Trim,TrimStart,TrimEnd,ToLower,ToUpper,ToLowerInvariant,ToUpperInvariant,ToString,GetString}"]
    from: [self]
  - {names: ["*.{ToList,ToArray,Where,OrderBy,Distinct}"], as: same, from: [self]}
  - {names: [Task.FromResult, JsonSerializer.Deserialize, JsonConvert.DeserializeObject], as: same, from: [0]}
  - {names: ["*.{GetProperty,GetValueOrDefault,GetValueForOption,GetValue,First,FirstOrDefault}"], as: get}
  - {names: ["*.{TryGetValue,TryGetProperty}"], as: get, into: 1}
  - {names: ["*.Remove"], as: remove}
  - {names: ["*.{Add,AddRange}"], as: append, into: self}
  - {names: ["*.{Append,AppendLine}"], as: concat, into: self}
  - {names: ["{string,String}.Concat"], as: concat}
  - {names: ["*.{Select,ForEach,Any,All}"], as: each}
  - {names: ["{string,String}.Format"], as: format, from: [0]}
  - {names: ["{string,String}.Join"], as: join, from: [1]}
  - {names: ["{,System.IO.}Path.Combine"], as: path_resolve, from: [all]}
  - {names: ["{,System.IO.}Path.Join"], as: path_join, from: [all]}
  - {names: ["*.Replace"], as: replace}
  - {names: ["*.{Substring,Take}"], as: slice}
  - {names: ["*.Split"], makes: [split], from: [self]}
  - {names: [Uri], as: concat, makes: [normalised]}
  - {names: ["{,System.IO.}Path.GetFullPath"], makes: [normalised], from: [0]}
  - {names: [Uri.TryCreate], makes: [normalised], from: [0], into: 2}
  - {names: ["{File,Directory}.ResolveLinkTarget"], makes: [links_resolved], from: [0]}
  - {names: ["{,System.IO.}Path.GetRelativePath"], makes: [relative], from: [1]}
  - {names: [Path.GetExtension], makes: [part]}

sanitisers:
  - names:
      - "{int,long,double,decimal,bool,Guid,Enum,DateTime}.Parse"
      - "Convert.{ToInt32,ToInt64,ToDouble,ToBoolean}"
      - "{string,String}.{IsNullOrEmpty,IsNullOrWhiteSpace}"
      - "{File,Directory}.Exists"
      - "{Math,SHA256}.*"
      - "*.{GetInt32,GetInt64,GetBoolean,EndsWith,HasOption}"
    for: [any, secret, size]
  - {names: ["{,System.IO.}Path.{GetFileName,GetFileNameWithoutExtension}"], for: [path]}
  - {names: [Uri.EscapeDataString, "{WebUtility,HttpUtility}.UrlEncode"], for: [url_part, host]}
  - {names: ["*.QuoteIdentifier", MySqlHelper.EscapeString], for: [sql]}

guards:
  - {names: ["Path.{IsPathRooted,IsPathFullyQualified}"], for: [no_absolute], when: false}
  - {names: ["{int,long,Guid,Enum}.TryParse"], for: [any], when: true}
  - {names: [IPAddress.IsLoopback], for: [host], when: false}
  - {names: ["*.IsLoopback"], for: [host], when: false, at: [self]}
  # Code that looks an address up is about to judge it.
  - {names: ["Dns.GetHostAddresses{,Async}", IPAddress.Parse], for: [something], when: returns}
  - {names: ["*.StartsWith"], as: prefix, at: [self], against: 0}
  - {names: ["*.{Contains,ContainsKey}"], as: contains, at: [self], against: 0}
  - {names: ["*.IsMatch"], as: pattern, at: [0], against: self}
  - {names: [Regex.IsMatch], as: pattern, at: [0], against: 1}

settings:
  - {keys: [ServerCertificateCustomValidationCallback], values: [DangerousAcceptAnyServerCertificateValidator], kind: certificates_unchecked}
