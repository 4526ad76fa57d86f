//! As much of an MCP client as it takes to list and call tools over stdio.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

pub struct McpClient {
    server: Child,
    replies: BufReader<ChildStdout>,
    last_id: u64,
    /// What the server said of itself.
    pub instructions: String,
}

impl McpClient {
    pub fn connect(repo: &Sandbox) -> Self {
        Self::start(repo, &[])
    }

    pub fn start(repo: &Sandbox, flags: &[&str]) -> Self {
        let mut command = repo.command("git");
        command.args(["claims", "mcp"]).args(flags);
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = command.spawn().unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap());
        let mut client = Self {
            server,
            replies,
            last_id: 0,
            instructions: String::new(),
        };
        let greeting = json!({
            "protocolVersion": "2025-06-18",
            "capabilities": {},
            "clientInfo": {"name": "tests", "version": "1"},
        });
        let welcome = client.request("initialize", greeting);
        client.instructions = welcome["instructions"].as_str().unwrap().into();
        client.send(&json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        client
    }

    /// The result of a request that must not be a protocol error.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        let id = self.last_id;
        self.send(&json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}));
        for line in (&mut self.replies).lines() {
            let mut reply: Value = serde_json::from_str(&line.unwrap()).unwrap();
            if reply["id"] == id {
                assert!(reply["error"].is_null(), "{method} {params}: {reply}");
                return reply["result"].take();
            }
        }
        panic!("the server did not answer {method} {params}");
    }

    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        let mut result = self.request("tools/call", json!({"name": tool, "arguments": arguments}));
        assert_ne!(result["isError"], true, "{tool}: {result}");
        result["structuredContent"].take()
    }

    #[track_caller]
    pub fn refusal(&mut self, tool: &str, arguments: Value) -> String {
        let result = self.request("tools/call", json!({"name": tool, "arguments": arguments}));
        assert_eq!(result["isError"], true, "{tool}: {result}");
        result["content"][0]["text"].as_str().unwrap().to_owned()
    }

    pub fn send(&mut self, message: &Value) {
        writeln!(self.server.stdin.as_mut().unwrap(), "{message}").unwrap();
    }
}

impl Drop for McpClient {
    fn drop(&mut self) {
        // Waiting closes the server's stdin, which ends it.
        let _ = self.server.wait();
    }
}
