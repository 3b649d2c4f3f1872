// A whole agent on the TypeScript MCP SDK: it offers the tools to a model API, and makes the calls that come back.
import { createRequire } from "node:module";

const require = createRequire(`${process.env.GBRIG_NODE_MODULES}/`);
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StreamableHTTPClientTransport } = require("@modelcontextprotocol/sdk/client/streamableHttp.js");

const client = new Client({ name: "typescript", version: "1" });
const headers = { Authorization: `Bearer ${process.env.GBRIG_TOKEN}` };
await client.connect(new StreamableHTTPClientTransport(new URL(process.env.GBRIG_URL), { requestInit: { headers } }));

const { tools } = await client.listTools();
const offered = tools.map(({ name, description, inputSchema }) => ({ name, description, input_schema: inputSchema }));
const messages = [{ role: "user", content: process.env.GBRIG_PROMPT }];
for (;;) {
  const body = JSON.stringify({ model: "script", system: client.getInstructions(), tools: offered, messages });
  const { content } = await (await fetch(`${process.argv[2]}/v1/messages`, { method: "POST", body })).json();
  const call = content.find((block) => block.type === "tool_use");
  if (!call) break;
  const result = await client.callTool({ name: call.name, arguments: call.input });
  const reply = { type: "tool_result", tool_use_id: call.id, content: result.content };
  messages.push({ role: "assistant", content }, { role: "user", content: [reply] });
}
await client.close();
