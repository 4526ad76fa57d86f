//! What the repository's servers may answer.
//!
//! Routers are mounted under prefixes in too many ways to follow. So every string of a server that
//! looks like a path counts as a route for any method, unless it was read as one for a single
//! method, and a path is unserved only if it has a word that no server has.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::routes::{Segment, is_under_api, segments, takes, telling_words};
use super::{Search, file_routes};
use crate::audit::words::{folded, re};
use crate::code::paths::{extension_of, name_of};
use crate::code::{CodeFile, Declared, HTTP_METHODS, frameworks};
use crate::text::{identifiers, is_listed};

const SCRIPT_SERVERS: &str = "express fastify hono koa @koa @nestjs elysia restify @hapi polka \
    itty-router h3 http node:http";
/// The calls and attributes with which Spring, JAX-RS and ASP.NET declare routes.
const ROUTING_NAMES: &str = "RequestMapping GetMapping PostMapping Path Route HttpGet HttpPost \
    MapGet MapPost MapGroup";
/// In these, any name may become a route.
const ROUTE_TABLES: &str = "routes.rb urls.py api.php web.php";
/// A proxy or a host takes its routes from these.
const GATEWAYS: &str = "next.config vite.config nuxt.config vercel.json netlify.toml firebase.json \
    serverless template.yaml middleware. proxy. setupProxy nginx Caddyfile openapi swagger";
/// Settings of proxies, and the languages with no grammar in which servers are written.
const GATEWAY_EXTENSIONS: &str = "conf tf ex scala clj dart hs lua";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Answer {
    Served,
    /// The servers have each of its words.
    Plausible,
    NoSuchMethod,
    NoSuchPath,
}

struct Route {
    pattern: Vec<Segment>,
    /// With none, it takes any.
    methods: Vec<&'static str>,
    /// No prefix goes before it.
    is_whole: bool,
    /// The folded path and strings of its file, which hint at its prefix.
    surroundings: Rc<str>,
}

#[derive(Default)]
pub struct Served<'c> {
    routes: Vec<Route>,
    words: FxHashSet<String>,
    /// The files that declare routes in code.
    routers: FxHashSet<&'c str>,
    /// Something passes requests on.
    has_gateway: bool,
}

impl<'c> Served<'c> {
    pub fn read(search: &Search<'c>, is_client: impl Fn(&CodeFile) -> bool) -> Self {
        let mut served = Self::default();
        let projects = &search.program.projects;
        let project_of = |file| (projects.folder_of(file), file.is_javascript());
        let mut servers = FxHashSet::default();
        // A router may well be called `test_results.py`, so no class of file is passed over.
        for file in &search.code.files {
            if is_router(file, &is_client) {
                served.routers.insert(&file.path);
                servers.insert(project_of(file));
            }
        }
        for file in &search.code.files {
            let is_view = matches!(extension_of(&file.path), "tsx" | "jsx") || is_client(file);
            let is_part = file.is_product_source() && servers.contains(&project_of(file));
            if served.routers.contains(file.path.as_str()) || (is_part && !is_view) {
                served.add_code(file);
            }
            if is_gateway(file) {
                served.add_gateway(file);
            }
            let inside = &file.path[projects.folder_of(file).len()..];
            let inside = inside.trim_start_matches('/');
            if file.language.is_some() && !(is_view && inside.starts_with("api/")) {
                served.add_file_route(file, inside);
            }
        }
        served
    }

    /// `inside` is its path from its project.
    fn add_file_route(&mut self, file: &CodeFile, inside: &str) {
        let exports_methods = file_routes::exports_methods(&file.path);
        let Some(pattern) = file_routes::address_of(inside) else {
            return;
        };
        if !exports_methods && !is_under_api(&pattern) {
            return;
        }
        let mut methods = HTTP_METHODS.to_vec();
        let is_spelled_out = exports_methods && !re!(r"export \*|fallback").is_match(&file.text);
        methods.retain(|method| is_spelled_out && file.text.contains(method));
        self.words.extend(telling_words(&pattern).map(String::from));
        self.routes.push(Route {
            pattern,
            methods,
            is_whole: true,
            surroundings: "".into(),
        });
    }

    fn add_code(&mut self, file: &CodeFile) {
        let outline = &file.outline;
        let is_router = self.routers.contains(file.path.as_str());
        let mut texts = Vec::new();
        for literal in &outline.literals {
            // net/http takes the method in the pattern, as in `GET /users`.
            let text = re!(r"^[A-Z]+ +").replace(&literal.text, "");
            let is_path = text.contains('/') || is_router;
            if is_path && !text.contains(char::is_whitespace) && !text.contains("://") {
                texts.push((text, literal.line));
            }
        }
        let paths = texts.iter().filter(|(text, _)| text.contains('/'));
        let paths = crate::text::joined(paths.map(|(text, _)| text), " ");
        let surroundings: Rc<str> = folded(&format!("{} {paths}", file.path)).into();
        let declared = frameworks::declarations(outline);
        for (text, line) in texts {
            let on_line = declared
                .iter()
                .filter(|it| it.lines.start == line && it.name == text);
            let methods = on_line.filter_map(|it| match &it.what {
                Declared::Route { method } => HTTP_METHODS.into_iter().find(|it| it == method),
                _ => None,
            });
            self.add_pattern(&text, methods.collect(), &surroundings);
        }
        if is_router {
            self.add_derived_words(file);
        }
    }

    /// Frameworks make routes of the names of files, controllers and actions.
    fn add_derived_words(&mut self, file: &CodeFile) {
        let mut names: Vec<&str> = file.path.split(['/', '.']).collect();
        let definitions = file.outline.definitions.iter();
        names.extend(
            definitions
                .filter(|it| !it.attributes.is_empty())
                .map(|it| it.name()),
        );
        if is_listed(name_of(&file.path), ROUTE_TABLES) || file.language_name() == "ruby" {
            names.extend(identifiers(&file.text));
        }
        for name in names {
            let name = name.trim_end_matches("Controller");
            self.words.insert(folded(name));
        }
    }

    fn add_gateway(&mut self, file: &CodeFile) {
        let passes_on = re!(
            r"(?i)rewrite|proxy_?pass|reverse_proxy|proxy:|createProxy|basePath|path(Prefix|Type)"
        );
        self.has_gateway |= passes_on.is_match(&file.text);
        for path in re!(r"(/[\w:*{}.-]+)+").find_iter(&file.text) {
            self.add_pattern(path.as_str(), Vec::new(), &"".into());
        }
    }

    fn add_pattern(&mut self, text: &str, methods: Vec<&'static str>, around: &Rc<str>) {
        let pattern = segments(text.trim_matches(['^', '$']));
        self.words.extend(telling_words(&pattern).map(String::from));
        // A bare wildcard is the page for whatever is not found, or a middleware's reach. Bare
        // parameters are a route's only as routers write them, and not as in `${folder}/${name}`.
        let is_route = match telling_words(&pattern).next() {
            Some(_) => text.contains('/'),
            None if pattern.contains(&Segment::Rest) => false,
            None => re!(r"^\^?(/|[:<(]\??\w|\{\w|api/)").is_match(text),
        };
        if is_route {
            self.routes.push(Route {
                pattern,
                methods,
                is_whole: false,
                surroundings: around.clone(),
            });
        }
    }

    pub fn knows(&self, word: &str) -> bool {
        self.words.contains(word)
    }

    /// Whether every route is known whole.
    pub fn is_exact(&self) -> bool {
        self.routers.is_empty() && !self.has_gateway
    }

    /// `is_whole` if no base goes before the path.
    pub fn answer(&self, method: Option<&str>, path: &[Segment], is_whole: bool) -> Answer {
        let allows = |route: &&Route| {
            route.methods.is_empty() || method.is_none_or(|it| route.methods.contains(&it))
        };
        let fitting = |route: &&Route| self.fits(route, path, is_whole, true);
        let fitting: Vec<&Route> = self.routes.iter().filter(fitting).collect();
        if fitting.iter().any(allows) {
            return Answer::Served;
        }
        let is_known = telling_words(path).all(|word| self.knows(word));
        if fitting.is_empty() {
            let is_certain = !is_known || (is_whole && self.is_exact() && is_under_api(path));
            return if is_certain {
                Answer::NoSuchPath
            } else {
                Answer::Plausible
            };
        }
        let mut others = self.routes.iter().filter(allows);
        if others.any(|route| self.fits(route, path, is_whole, false)) {
            return Answer::Plausible;
        }
        Answer::NoSuchMethod
    }

    /// With `needs_hint`, a route such as `/:id` fits only under a prefix that its file hints at.
    fn fits(&self, route: &Route, path: &[Segment], is_whole: bool, needs_hint: bool) -> bool {
        let pattern = route.pattern.as_slice();
        // The client's base may hold the start of the route.
        let longest_base = if is_whole { 0 } else { pattern.len() };
        let is_telling = |part: &[Segment]| telling_words(part).next().is_some();
        let is_rooted = route.is_whole || is_under_api(pattern);
        let is_after_base = |cut: usize| {
            let (base, rest) = pattern.split_at(cut);
            takes(rest, path) && (is_telling(rest) || (is_rooted && !is_telling(base)))
        };
        if (0..=longest_base).any(is_after_base) {
            return true;
        }
        let is_under_prefix = |cut: usize| {
            let (prefix, rest) = path.split_at(cut);
            let is_hinted = telling_words(prefix).next_back().is_some_and(|word| {
                let stem = word.trim_end_matches(['s', 'e', 'i']);
                route.surroundings.contains(stem)
            });
            // Under `/books/*`, a route such as `/:id` is that of books again, and not a new one.
            let is_doubled = prefix.last() == Some(&Segment::Any) && pattern == [Segment::Any];
            takes(pattern, rest)
                && !is_doubled
                && telling_words(prefix).all(|word| self.knows(word))
                && (is_hinted
                    || (!needs_hint && is_telling(prefix))
                    || (is_telling(pattern) && is_telling(rest)))
        };
        !route.is_whole && (1..=path.len()).any(is_under_prefix)
    }
}

fn is_gateway(file: &CodeFile) -> bool {
    let name = name_of(&file.path);
    GATEWAYS.split(' ').any(|start| name.starts_with(start))
        || is_listed(extension_of(name), GATEWAY_EXTENSIONS)
        || (file.language.is_none() && re!(r"proxy_pass|PathPrefix|pathType").is_match(&file.text))
}

fn is_router(file: &CodeFile, is_client: impl Fn(&CodeFile) -> bool) -> bool {
    let outline = &file.outline;
    let declares_routes = || {
        let declared = frameworks::declarations(outline);
        declared
            .iter()
            .any(|it| matches!(it.what, Declared::Route { .. }))
    };
    if file.is_javascript() {
        return imports_a_server(file) || (!is_client(file) && declares_routes());
    }
    let mut names = outline.references.iter().map(|it| it.name.as_str());
    let is_annotated = matches!(file.language_name(), "java" | "kotlin" | "csharp")
        && !file.text.contains("retrofit2")
        && names.any(|name| is_listed(name, ROUTING_NAMES));
    is_annotated
        || is_listed(name_of(&file.path), ROUTE_TABLES)
        || (file.language_name() == "ruby" && file.path.contains("routes"))
        || file.text.contains("ViewSet")
        || declares_routes()
}

pub fn imports_a_server(file: &CodeFile) -> bool {
    let mut modules = file.outline.imports.iter().flat_map(|it| &it.module);
    modules.any(|module| is_listed(super::packages::scope_or_name(module), SCRIPT_SERVERS))
}
