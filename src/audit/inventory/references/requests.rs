//! Requests of a JavaScript or TypeScript client that the repository's own servers do not answer.

use rustc_hash::FxHashSet;

use super::routes::{Address, telling_words};
use super::served::{Answer, Served, imports_a_server};
use super::{BrokenReference, Search, Target};
use crate::audit::words::{folded, re};
use crate::code::{CodeFile, FileId, HTTP_METHODS, ImportTarget};
use crate::syntax::Call;

/// With fewer answered, it is not shown that the client talks to this server at all.
const MIN_ANSWERED: usize = 3;
/// The options of a `fetch` begin with its method, or have it within about this many lines.
const OPTION_LINES: u32 = 3;
/// These add their routes to those that the project has under the same prefix.
const LIBRARIES_WITH_ROUTES: &str = "fastapi-users fastapi_users dj-rest-auth djoser allauth \
    fortify supertokens devise AspNetCore.Identity starter-security";

struct Request<'c> {
    id: FileId,
    file: &'c CodeFile,
    call: &'c Call,
    address: Address,
    method: Option<&'static str>,
}

pub(super) fn find(search: &Search) -> Vec<BrokenReference> {
    let mut requests = Vec::new();
    for (id, file) in search.program.files() {
        // What a server requests, it requests of another server.
        if !search.program.is_on_server(id) {
            requests.extend(calls_of(file).filter_map(|call| Request::read(id, file, call)));
        }
    }
    requests.retain(|it| it.is_whole() || !has_outside_base(search, it));
    if requests.is_empty() || !search.code.unread.is_empty() {
        return Vec::new();
    }
    let served = Served::read(search, |file| calls_of(file).next().is_some());
    let answer = |it: &Request| served.answer(it.method, &it.address.segments(), it.is_whole());
    let answered: Vec<(&Request, Answer)> = requests.iter().map(|it| (it, answer(it))).collect();
    let mut found = Vec::new();
    for &(request, answer) in &answered {
        let path = request.address.path.clone();
        let target = match (answer, request.method) {
            (Answer::NoSuchPath, _) => Target::Route(path),
            (Answer::NoSuchMethod, Some(method)) => {
                let method = method.into();
                Target::RouteMethod { method, path }
            }
            _ => continue,
        };
        let (id, line) = (request.id, request.call.line);
        if search.program.runs(id, line)
            && talks_to_us(search, request, &answered)
            && !may_be_a_librarys(search, &served, request, &answered)
        {
            let is_central = search.program.is_central(id);
            found.push(BrokenReference::new(target, request.file, line, is_central));
        }
    }
    found
}

fn calls_of(file: &CodeFile) -> impl Iterator<Item = &Call> {
    let is_client = file.is_javascript() && !imports_a_server(file);
    file.outline.calls.iter().filter(move |call| {
        let has_path = || call.first_text().and_then(Address::read).is_some();
        // As in `api.get('/books', (req, res) => …)`, which serves the path.
        let has_handler =
            || re!(r", *(async *)?\(\{? *_?(req|request|c|ctx)\b").is_match(file.line(call.line));
        is_client && is_request(call) && has_path() && !has_handler()
    })
}

/// Whether the request's file, or the one that its client comes from, sets another host as a base.
fn has_outside_base(search: &Search, request: &Request) -> bool {
    let (sender, base) = request.channel();
    let mut files = vec![request.file];
    for (import, target) in request
        .file
        .outline
        .imports
        .iter()
        .zip(&request.file.targets)
    {
        let mut names = import.bindings.iter().map(|it| it.local.as_str());
        if let ImportTarget::Local(ids) = target
            && names.any(|name| name == sender || name == base)
        {
            files.extend(ids.iter().map(|&id| &search.code.files[id]));
        }
    }
    let mut literals = files.iter().flat_map(|it| &it.outline.literals);
    literals.any(|literal| {
        let key = literal.key.as_deref().unwrap_or_default();
        re!(r"^https?://[\w.-]+\.[a-z]{2,}").is_match(&literal.text)
            && (key == base || re!(r"(?i)base|prefixUrl").is_match(key))
            && !key.is_empty()
    })
}

fn is_request(call: &Call) -> bool {
    let client = re!(r"(?i)(api|axios|client|http|request|instance|^ky)(service)?$");
    match (&call.receiver, verb_of(call)) {
        (Some(receiver), Some(_)) => client.is_match(receiver),
        (None, Some(_)) => true,
        _ => re!(r"^fetch(With\w+|Api|API|Json|JSON)?$|Fetch$|[rR]equest$|^api(Call)?$|^useSWR$")
            .is_match(&call.name),
    }
}

fn verb_of(call: &Call) -> Option<&'static str> {
    let mut methods = HTTP_METHODS.into_iter();
    methods.find(|method| method.eq_ignore_ascii_case(&call.name))
}

impl<'c> Request<'c> {
    fn read(id: FileId, file: &'c CodeFile, call: &'c Call) -> Option<Self> {
        let text = call.first_text()?;
        let address = Address::read(text)?;
        let is_joined = !text.contains('?')
            && (call.line..=call.line + 1).any(|line| {
                let after = file.line(line).split_once(text).map(|it| it.1);
                after.is_some_and(|it| {
                    it.trim_start_matches(['\'', '"', '`', ' '])
                        .starts_with('+')
                })
            });
        let is_telling = telling_words(&address.segments()).next().is_some();
        (is_telling && !is_joined).then(|| Self {
            id,
            file,
            call,
            address,
            method: verb_of(call).or_else(|| method_of_fetch(file, call)),
        })
    }

    /// Whether the browser sends it, as it is written, to the server that the page came from.
    fn is_whole(&self) -> bool {
        self.call.name == "fetch" && self.call.receiver.is_none() && self.address.base.is_empty()
    }

    /// The same for requests that likely go to the same server.
    fn channel(&self) -> (&str, &str) {
        let sender = self.call.receiver.as_ref().unwrap_or(&self.call.name);
        (sender, &self.address.base)
    }

    fn resource(&self) -> Option<String> {
        telling_words(&self.address.segments())
            .next()
            .map(String::from)
    }
}

fn method_of_fetch(file: &CodeFile, call: &Call) -> Option<&'static str> {
    if call.name != "fetch" || call.receiver.is_some() {
        return None;
    }
    if call.arguments.len() == 1 {
        return Some("GET");
    }
    let later = file.outline.calls.iter().filter(|it| it.line > call.line);
    let next_fetch = later
        .filter(|it| it.name == "fetch")
        .map(|it| it.line)
        .min();
    let end = next_fetch.unwrap_or(u32::MAX).min(call.line + OPTION_LINES);
    let method = file.outline.literals.iter().find(|literal| {
        literal.key.as_deref() == Some("method") && (call.line..end).contains(&literal.line)
    })?;
    HTTP_METHODS.into_iter().find(|it| *it == method.text)
}

fn is_answered(answer: Answer) -> bool {
    answer != Answer::NoSuchPath
}

/// If most requests through a channel go unanswered, it leads elsewhere or the routes are not read.
fn talks_to_us(search: &Search, request: &Request, all: &[(&Request, Answer)]) -> bool {
    let projects = &search.program.projects;
    let project_of = |it: &Request| projects.folder_of(&search.code.files[it.id]);
    let (mut answered, mut unanswered) = (FxHashSet::default(), FxHashSet::default());
    let mut has_answered_neighbour = false;
    for &(other, answer) in all {
        if other.channel() != request.channel() || project_of(other) != project_of(request) {
            continue;
        }
        if is_answered(answer) {
            answered.insert(&other.address.path);
            has_answered_neighbour |= other.id == request.id;
        } else {
            unanswered.insert(&other.address.path);
        }
    }
    // A base or a client of the file's own may share its name with one that leads to us.
    let (sender, base) = request.channel();
    let imports = request.file.outline.imports.iter();
    let mut imported = imports.flat_map(|import| &import.bindings);
    let is_shared = imported.any(|it| it.local == if base.is_empty() { sender } else { base });
    answered.len() >= MIN_ANSWERED
        && answered.len() > unanswered.len()
        && (has_answered_neighbour || is_shared || request.is_whole())
}

/// Libraries bring routes of their own: for signing in, and below whatever prefix they are given.
fn may_be_a_librarys(
    search: &Search,
    served: &Served,
    request: &Request,
    all: &[(&Request, Answer)],
) -> bool {
    let resource = request.resource().unwrap_or_default();
    let well_known = re!(concat!(
        r"^(auth|oauth2?|log(in|out)|sign(in|out|up)|register|token|sanctum|csrf.*|password.*",
        r"|actuator|health.*|metrics|graphql|trpc|broadcasting|rails|socketio)$",
    ));
    let has_served_sibling = all.iter().any(|&(other, answer)| {
        matches!(answer, Answer::Served | Answer::NoSuchMethod)
            && other.resource().as_ref() == Some(&resource)
    });
    let is_mounted = !served.is_exact() && served.knows(&resource);
    let has_library = || {
        let mut libraries = LIBRARIES_WITH_ROUTES.split(' ');
        libraries.any(|it| !search.supplied.settings_naming(it).is_empty())
    };
    let mut words = request.address.path.split('/').map(folded);
    ((is_mounted || well_known.is_match(&resource)) && !has_served_sibling)
        || (words.any(|word| well_known.is_match(&word)) && has_library())
}
