//! Each kind of reference, broken and only seemingly so.

use super::find;
use crate::audit::inventory::Scan;
use crate::code::{Codebase, Reach};

type Files<'f> = [(&'f str, &'f str)];

/// The name of each missing thing, with `?` after one that only a chore meets.
fn missing(groups: &[&Files]) -> Vec<String> {
    let files = groups.concat();
    let code = Codebase::of(&files);
    let text_of = |path: &str| Some(files.iter().find(|it| it.0 == path)?.1.to_owned());
    let scans: Vec<Scan> = code.files.iter().map(Scan::of).collect();
    let found = find(&code, &Reach::of(&code), &scans, &[], &text_of);
    let mark = |is_central| if is_central { "" } else { "?" };
    let names = found.iter();
    names
        .map(|it| format!("{}{}", it.target.name(), mark(it.is_central)))
        .collect()
}

const NOTHING: [&str; 0] = [];

#[test]
fn an_import_needs_its_file() {
    let main = "import './gone'\nimport './generated/client'\nimport './schema'\n\
        try {\n  require('./extra')\n} catch {}\n";
    let files = [
        (
            "package.json",
            r#"{"scripts": {"types": "emit -o src/schema.ts"}}"#,
        ),
        ("src/main.ts", main),
        ("scripts/seed.js", "require('./rows')\n"),
        ("templates/app/main.js", "require('./filled-in')\n"),
        ("src/main.test.ts", "import './helper'\n"),
    ];
    assert_eq!(missing(&[&files]), ["./rows?", "./gone"]);
}

#[test]
fn a_folder_that_shares_a_librarys_name_is_not_that_library() {
    let main = "from shop.cart import total\nfrom shop.tax import rate\n\
        from alembic.config import Config\ntotal(rate, Config)\n";
    let files = [
        ("main.py", main),
        ("shop/cart.py", "def total(): pass\n"),
        ("alembic/env.py", "x = 1\n"),
    ];
    assert_eq!(missing(&[&files]), ["shop.tax"]);
}

#[test]
fn a_name_must_be_in_its_file() {
    let main = "import { sum, mean } from './math'\nimport { any } from './barrel'\n\
        import { old } from './common'\nsum(mean, any, old)\n";
    let files = [
        ("main.ts", main),
        ("math.ts", "export function sum() {}\n"),
        ("barrel.ts", "export * from 'elsewhere'\n"),
        ("common.js", "module.exports = make()\n"),
    ];
    assert_eq!(missing(&[&files]), ["mean"]);
}

#[test]
fn an_object_has_only_the_methods_of_its_class() {
    let main = [(
        "main.py",
        "from store import shelf\nshelf.put(1)\nshelf.take(1)\n",
    )];
    let plain = "class Shelf:\n    def put(self, it): pass\nshelf = Shelf()\n";
    assert_eq!(missing(&[&main, &[("store.py", plain)]]), ["shelf.take"]);
    let derived = plain.replace("Shelf:", "Shelf(Base):");
    assert_eq!(missing(&[&main, &[("store.py", &derived)]]), NOTHING);
}

#[test]
fn a_variable_has_a_known_class_only_if_it_holds_nothing_else() {
    let store = [("store.ts", "export class Shelf {\n  put() {}\n}\n")];
    let main = "import { Shelf } from './store'\nlet shelf = new Shelf();\nshelf.take()\n";
    assert_eq!(missing(&[&store, &[("main.ts", main)]]), ["shelf.take"]);
    let reused = format!("{main}shelf = other()\n");
    assert_eq!(missing(&[&store, &[("main.ts", &reused)]]), NOTHING);
}

#[test]
fn a_python_package_must_be_declared() {
    let main = "import os, cv2, starlette, jose, stripe, telebot, AppKit\ntry:\n    import ujson\n\
        except ImportError:\n    pass\nprint(os)\n";
    let list = [(
        "requirements/base.txt",
        "opencv-python\npython-jose[x]==3\npyTelegramBotAPI\n",
    )];
    assert_eq!(missing(&[&[("main.py", main)], &list]), ["stripe"]);
    assert_eq!(missing(&[&[("main.py", main)]]), NOTHING);
}

#[test]
fn a_lock_file_shows_what_other_packages_bring() {
    let files = [
        ("package.json", r#"{"dependencies": {"left": "1"}}"#),
        ("main.js", "import 'fs'\nimport 'left'\nimport 'right'\n"),
    ];
    assert_eq!(missing(&[&files]), ["right"]);
    assert_eq!(missing(&[&files, &[("yarn.lock", "right@1:\n")]]), NOTHING);
}

/// A client with three requests that are served, and one more.
fn client(request: &str) -> String {
    format!(
        "fetch('/api/books')\nfetch(`/api/books/${{id}}`)\n\
         fetch(`/api/books/${{id}}/loans`, {{ method: 'POST' }})\n{request}\n"
    )
}

#[test]
fn a_request_needs_a_route_in_any_language() {
    let express = "const router = require('express').Router()\nrouter.get('/', all)\n\
        router.get('/:id', one)\nrouter.post('/:id/loans', lend)\napp.use('/api/books', router)\n";
    let fastapi = "router = APIRouter(prefix='/api/books')\n@router.get('/{id}')\ndef one(): pass\n\
        @router.post('/{id}/loans')\ndef lend(): pass\n";
    let spring = "@RequestMapping(\"/api/books\") class Books {\n\
        @GetMapping(\"/{id}\") void one() {}\n@PostMapping(\"/{id}/loans\") void lend() {} }\n";
    let asp = "[Route(\"api/[controller]\")] class BooksController {\n\
        [HttpGet(\"{id}\")] void One() {}\n[HttpPost(\"{id}/loans\")] void Lend() {} }\n";
    let rails = "draw do\n  resources :books do\n    resources :loans\n  end\nend\n";
    for server in [
        ("server.js", express),
        ("main.py", fastapi),
        ("Books.java", spring),
        ("BooksController.cs", asp),
        ("config/routes.rb", rails),
    ] {
        let page = client("fetch('/api/fines/due')");
        let found = missing(&[&[server, ("web/main.js", &page)]]);
        assert_eq!(found, ["/api/fines/due"], "{}", server.0);
    }
}

const NEXT_SITE: &Files = &[
    ("package.json", r#"{"dependencies": {"next": "15"}}"#),
    ("app/api/books/route.ts", "export function GET() {}\n"),
    ("app/api/books/[id]/route.ts", "export function GET() {}\n"),
    (
        "app/(staff)/api/books/[id]/loans/route.ts",
        "export function POST() {}\n",
    ),
    (
        "app/api/auth/[...all]/route.ts",
        "export const { GET, POST } = handlers\n",
    ),
    (
        "app/shelves/[id]/page.tsx",
        "export default function Shelf() {}\n",
    ),
    ("app/help/page.tsx", "export default function Help() {}\n"),
];

fn missing_in_site(page: &str) -> Vec<String> {
    missing(&[NEXT_SITE, &[("app/page.tsx", page)]])
}

#[test]
fn routes_that_are_files_are_known_whole() {
    for (request, found) in [
        ("fetch('/api/loans')", "/api/loans"),
        ("fetch('/api/books', { method: 'DELETE' })", "/api/books"),
    ] {
        assert_eq!(missing_in_site(&client(request)), [found]);
    }
}

#[test]
fn a_request_that_may_go_elsewhere_is_spared() {
    for request in [
        "fetch('/api/auth/session')",
        "fetch(`${WEATHER}/forecast`)",
        "fetch('/api/' + kind)",
        "fetch(`/api/shelves/${path}`)",
        "fetch('/api/books/' + id + '/loans', { method: 'POST' })",
        "fetch('/data/cities.json')",
        "const api = { unused: () => fetch('/api/fines') }",
        "fetch('/a'); fetch('/b'); fetch('/c')",
    ] {
        assert_eq!(missing_in_site(&client(request)), NOTHING, "{request}");
    }
}

#[test]
fn a_link_needs_a_page() {
    let page = "export default function Home() {\n  return <p><a href=\"/help#top\" />\n\
        <a href=\"/shelves/4\" /><a href=\"/hours\" /></p>\n}\n";
    assert_eq!(missing_in_site(page), ["/hours"]);
}

#[test]
fn a_command_needs_its_script() {
    let package = r#"{"scripts": {"start": "node dist/a.js && node boot.js",
        "seed": "tsx seed.ts", "web": "cd web && node serve.js", "x": "sh maybe.sh || true"}}"#;
    let workflow = "jobs:\n  a:\n    steps:\n      - run: |\n          npm run seed\n\
        \x20         npm run lint\n          npm run docs --if-present\n";
    let files = [
        ("package.json", package),
        ("web/serve.js", ""),
        (".github/workflows/ci.yml", workflow),
        (
            "Makefile",
            "test:\n\t@./check.sh\n\tcurl -o get.sh $(URL)\n\tsh get.sh\n",
        ),
    ];
    let mut found = missing(&[&files]);
    found.sort();
    assert_eq!(found, ["./check.sh", "boot.js", "lint", "seed.ts?"]);
}

#[test]
fn a_container_needs_its_files() {
    let compose = "services:\n  api:\n    build: ./api\n  web:\n    build:\n      context: web\n\
        \x20     dockerfile: Dockerfile.dev\n  db:\n    build: ${DB}\n";
    let dockerfile = "COPY main.py run.sh ./\nCOPY dist/ /srv\nCOPY --from=a b.txt .\n";
    let files = [
        ("compose.yaml", compose),
        ("api/Dockerfile", dockerfile),
        ("api/main.py", ""),
    ];
    assert_eq!(missing(&[&files]), ["run.sh", "web/Dockerfile.dev"]);
}

#[test]
fn a_script_runs_the_scripts_of_its_own_package() {
    let root = r#"{"scripts": {"build": "npm run pack", "dev": "cd web && npm run serve"}}"#;
    let web = r#"{"scripts": {"pack": "vite build", "serve": "vite"}}"#;
    let files = [("package.json", root), ("web/package.json", web)];
    assert_eq!(missing(&[&files]), ["pack"]);
}

#[test]
fn what_a_tool_wrote_or_reads_is_not_the_program() {
    let bundle = "x({1: [function(require,module,exports){\nrequire('./inner')\n}]})\n";
    let files = [
        ("site/main.js", bundle),
        ("web/.astro/main.ts", "import './content'\n"),
    ];
    assert_eq!(missing(&[&files]), NOTHING);
}

#[test]
fn a_client_of_another_host_or_on_a_server_is_spared() {
    let calls = "api.get('/api/books')\napi.get(`/api/books/${id}`)\n\
        api.post(`/api/books/${id}/loans`)\napi.get('/api/fines')\n";
    assert_eq!(missing_in_site(calls), ["/api/fines"]);
    let outside = format!("const api = create({{ baseURL: 'https://example.org' }})\n{calls}");
    assert_eq!(missing_in_site(&outside), NOTHING);
    let server = [
        ("server.js", "import 'express'\nimport './catalog'\n"),
        ("catalog.js", calls),
        ("yarn.lock", "express@5:\n"),
    ];
    assert_eq!(missing(&[NEXT_SITE, &server]), NOTHING);
}

#[test]
fn a_link_needs_a_declared_route() {
    let main = "import { Route } from 'react-router-dom'\n\
        render(<Route path=\"/desk\"><Route path=\"loans/:id?\" /><Route path=\"*\" /></Route>)\n\
        navigate('/desk')\nnavigate('/desk/loans')\nrender(<Link to={`/desk/fines/${id}`} />)\n";
    assert_eq!(missing(&[&[("main.jsx", main)]]), ["/desk/fines/*"]);
    let computed = format!("{main}render(<Route path={{FINES}} />)\n");
    assert_eq!(missing(&[&[("main.jsx", &computed)]]), NOTHING);
}

#[test]
fn a_tauri_command_must_be_in_the_list() {
    let list = "fn main() { tauri::generate_handler![\n  a::open,\n  // a::print, [off]\n  \
        #[cfg(unix)] save,\n]; }\n";
    let window = "import { invoke } from '@tauri-apps/api/core'\ninvoke('open')\ninvoke('save')\n\
        invoke<void>('print')\ninvoke('plugin:fs|read')\n";
    let files = [("src-tauri/src/main.rs", list), ("src/main.ts", window)];
    assert_eq!(missing(&[&files]), ["print"]);
    let store = "import { invoke } from '@tauri-apps/api/core'\nmake({\n  \
        next: () => invoke('step'),\n})\n";
    let shares_the_name = [("src/app.ts", store), ("src/App.tsx", "pager.next()\n")];
    assert_eq!(missing(&[&files, &shares_the_name]), ["print"]);
}

#[test]
fn an_electron_channel_that_is_used_needs_a_handler() {
    let bridge = "expose('desk', {\n  open: () => ipcRenderer.invoke('file:open'),\n  \
        save: () => ipcRenderer.invoke('file:save'),\n  \
        print: () => ipcRenderer.invoke('file:print'),\n  \
        spare: () => ipcRenderer.invoke('file:spare'),\n})\n";
    let main = "ipcMain.handle('file:open', a)\nguarded('file:save', b)\nload('preload.js')\n";
    let files = [
        ("main.js", main),
        ("preload.js", bridge),
        ("app.js", "window.desk.print()\n"),
        ("scripts/try.js", "window.desk.spare()\n"),
    ];
    assert_eq!(missing(&[&files]), ["file:print"]);
}
