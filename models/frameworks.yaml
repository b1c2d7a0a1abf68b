# How frameworks spell tools and agents. The spellings are pooled, and hold in every language.
frameworks:
  - name: MCP SDKs and FastMCP
    signs: [mcp, inputschema, input_schema]
    declarers: [register_tool_task, tool_definition]
    name_keys: [name]
    description_keys: [description]
    schema_keys: [input_schema, raw_input_schema]
    handler_keys: [fn, handler, callback, cb]
    dispatchers: [call_tool, call_tool_request_schema]
  - name: OpenAI clients and Agents
    signs: [openai, function_tool]
    name_keys: [name_override]
    description_keys: [description_override]
    schema_keys: [parameters, params_json_schema]
    handler_keys: [on_invoke_tool]
    tool_lists: [tools]
    system_prompts: [instructions, developer_message]
    prompts: [prompt, user_prompt, user_message]
    guardrails: [input_guardrails, output_guardrails, tool_input_guardrails, tool_output_guardrails]
  - name: Anthropic clients and the Claude Agent SDK
    signs: [anthropic, claude]
    schema_keys: [input_schema]
    handler_keys: [run]
    system_prompts: [system, system_prompt, append_system_prompt]
    guardrails: [can_use_tool]
  - name: LangChain and LangGraph
    signs: [langchain, langgraph]
    declarers: [from_function]
    schema_keys: [args_schema, schema]
    handler_keys: [func, coroutine]
    handler_methods: [run, arun, call]
    tool_lists: [bind_tools, tool_node, create_react_agent, create_agent]
    system_prompts: [system_message, system_message_prompt_template]
    prompts: [human_message, prompt_template, from_template]
    models: [init_chat_model]
  - name: Google ADK
    signs: [adk, genai]
    declarers: [function_declaration]
    handler_keys: [func]
    handler_methods: [run_async]
    system_prompts: [instruction, global_instruction, system_instruction]
  - name: CrewAI
    signs: [crewai]
    system_prompts: [backstory]
    prompts: [expected_output]
    guardrails: [guardrail, guardrails]
  - name: Pydantic AI
    signs: [pydantic_ai]
    declarers: [tool_plain]
    handler_keys: [function]
  - name: Vercel AI and Mastra
    signs: ['"ai"', "'ai'", ai-sdk, mastra]
    name_keys: [id]
    handler_keys: [execute]
  - name: Semantic Kernel and LlamaIndex
    signs: [semantic_kernel, llama_index, llama-index]
    declarers: [kernel_function, ai_function, from_defaults]
  - name: The MCP SDKs of Java, C# and Rust
    declarers: [mcp_server_tool, mcp_server_tool_create]
    handler_methods: [call_tool]
    dispatchers: [handle_call_tool_request]
  - name: Spring AI
    signs: [springframework.ai, spring-ai]
    declarers: [function_tool_callback]
    schema_keys: [input_type]
    system_prompts: [default_system]
  - name: LangChain4j
    declarers: [tool_specification]
  - name: Semantic Kernel and Microsoft.Extensions.AI in C# and Java
    signs: [semantickernel, kernelfunction, extensions.ai, aifunctionfactory]
    declarers: [define_kernel_function, kernel_function_factory_create_from_method, ai_function_factory_create]
    system_prompts: [add_system_message, system_chat_message]
  - name: Registries of actions, and generic tools
    declarers: [tool_definition]
    schema_keys: [param_model, action_type, input_model, args_model]
  - name: Tools written as classes
    handler_methods: [execute, execute_async, apply, invoke, forward, handle, handler, invokable_run]
  - name: Other model clients
    signs: [litellm, ollama, smolagents, autogen, bedrock, modelcontextprotocol]
