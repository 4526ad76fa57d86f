//! HTTP routes, as in Express, Fastify, Hono, Flask, FastAPI, axum, actix, gin, echo and net/http.

use crate::code::{Declaration, Declared};
use crate::syntax::{Call, Outline};

/// In lower case. The last four take any method.
const REGISTERING: [&str; 9] = [
    "get",
    "post",
    "put",
    "patch",
    "delete",
    "route",
    "all",
    "handle",
    "handlefunc",
];
/// What people call a server, in lower case, and the endings of what they call a router.
const SERVER_NAMES: [&str; 7] = [
    "app", "mux", "http", "server", "fastify", "instance", "group",
];
const ROUTER_ENDINGS: [&str; 3] = ["router", "route", "routes"];
/// Where one of these is imported, a receiver of any name may be its router.
const ROUTER_LIBRARIES: [&str; 8] = [
    "express", "fastify", "hono", "koa", "gin", "echo", "chi", "fiber",
];

pub fn read(outline: &Outline, out: &mut Vec<Declaration>) {
    let imported = outline.imports.iter().flat_map(|import| &import.names);
    let has_library = imported
        .flat_map(|name| name.split('/'))
        .any(|part| ROUTER_LIBRARIES.contains(&part));
    for call in &outline.calls {
        let Some(pattern) = call.first_text() else {
            continue;
        };
        let verb = call.name.to_lowercase();
        if !REGISTERING.contains(&verb.as_str()) || !is_served(call, has_library) {
            continue;
        }
        // net/http takes the method in the pattern, as in `GET /users`.
        let (method, path) = match pattern.split_once(' ') {
            Some((method, path)) if !method.starts_with('/') => (method, path),
            _ => (verb.as_str(), pattern),
        };
        if path.starts_with('/') {
            let method = method.to_uppercase();
            out.push(Declaration::at_line(
                Declared::Route { method },
                path,
                call.line,
            ));
        }
    }
}

/// A client calls `api.get("/users")` in the same words as a server declares it.
fn is_served(call: &Call, has_library: bool) -> bool {
    if call.is_attribute {
        return true;
    }
    let Some(receiver) = &call.receiver else {
        return false;
    };
    let receiver = receiver.to_lowercase();
    let has_handler = call.arguments.len() > 1;
    SERVER_NAMES.contains(&receiver.as_str())
        || ROUTER_ENDINGS
            .iter()
            .any(|ending| receiver.ends_with(ending))
        || (has_handler && (has_library || call.name == "route"))
}

#[cfg(test)]
mod tests {
    use crate::code::frameworks::described;

    #[test]
    fn servers_declare_routes() {
        for (path, code, route) in [
            (
                "a.ts",
                "userRouter.post<{ Body: User }>('/users', add)",
                "POST /users",
            ),
            (
                "a.py",
                "@bp.get('/users/<id>')\ndef show(id): pass",
                "GET /users/<id>",
            ),
            (
                "a.rs",
                "#[delete(\"/users\")]\nfn clear() {}",
                "DELETE /users",
            ),
            (
                "a.rs",
                "fn f() { Router::new().route(\"/users\", get(list)) }",
                "ROUTE /users",
            ),
            (
                "a.go",
                "package a\nfunc f() { mux.HandleFunc(\"PUT /users\", put) }",
                "PUT /users",
            ),
            (
                "a.go",
                "package a\nimport \"github.com/gin-gonic/gin\"\nfunc f() { v1.GET(\"/u\", list) }",
                "GET /u",
            ),
        ] {
            assert_eq!(described(path, code), [route]);
        }
    }

    #[test]
    fn clients_do_not() {
        assert_eq!(
            described("a.js", "api.get('/users'); r.post('/users', user)"),
            [""; 0]
        );
    }
}
