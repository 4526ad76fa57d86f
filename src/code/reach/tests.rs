use super::Reach;
use crate::code::Codebase;

/// The names of what is dead in its own right. The first file gets blank lines at its end, so that
/// most of the project is live.
fn dead(files: &[(&str, &str)]) -> Vec<String> {
    let padded = format!("{}{}", files[0].1, "\n".repeat(60));
    let mut all = files.to_vec();
    all[0].1 = &padded;
    dead_in(&Codebase::of(&all))
}

fn dead_in(code: &Codebase) -> Vec<String> {
    let reach = Reach::of(code);
    let mut names = Vec::new();
    for (id, file) in code.files.iter().enumerate() {
        for &index in reach.outermost_dead(id) {
            names.push(file.outline.definitions[index].path.join("."));
        }
    }
    names
}

#[test]
fn passing_a_name_on_is_no_use_of_it() {
    let files = [
        (
            "src/main.tsx",
            "import { Cart as Basket } from './ui'\nimport Page from './ui/home'\n\
             render(<Basket />, Page)\n",
        ),
        (
            "src/ui/index.ts",
            "export * from './cart'\nexport { default as Wishes } from './wishes'\n",
        ),
        ("src/ui/cart.tsx", "export const Cart = () => <p />\n"),
        (
            "src/ui/home.tsx",
            "function Home() {}\nexport default Home\n",
        ),
        (
            "src/ui/wishes.tsx",
            "function Wishes() {}\nexport default Wishes\n",
        ),
        (
            "src/ui/wishes.test.tsx",
            "import Wishes from './wishes'\nWishes()",
        ),
    ];
    assert_eq!(dead(&files), ["Wishes"]);
}

#[test]
fn what_only_dead_code_uses_is_dead() {
    let files = [
        (
            "bot/__main__.py",
            "from bot.chat import greet, Log\ngreet()\nLog().add_line()\n",
        ),
        (
            "bot/chat.py",
            "__all__ = ['stop']\ndef greet():\n    pass\ndef stop():\n    tidy()\n\
             def tidy():\n    pass\n@app.get('/')\ndef home():\n    pass\n\
             class Log:\n    def __init__(self):\n        pass\n\
             \x20   def add_line(self):\n        pass\n    def drop_old(self):\n        pass\n",
        ),
    ];
    assert_eq!(dead(&files), ["stop", "tidy", "Log.drop_old"]);
}

#[test]
fn a_bean_needs_someone_to_ask_for_it() {
    let files = [
        (
            "Shop.java",
            "@RestController class Shop {\n Till till;\n void pay() { till.ringUp(); }\n}\n",
        ),
        ("Till.java", "@Service class Till {\n void ringUp() {}\n}\n"),
        (
            "Alarm.java",
            "@Service class Alarm {\n void setOff() {}\n}\n",
        ),
        (
            "Sweep.java",
            "@Service class Sweep {\n @Scheduled void atNight() {}\n}\n",
        ),
    ];
    assert_eq!(dead(&files), ["Alarm"]);
}

#[test]
fn tests_and_previews_keep_nothing_alive() {
    let rust = "fn main() {\n    A.go_on();\n}\nstruct A;\nimpl A {\n    fn go_on(&self) {}\n}\n\
        struct B;\nimpl B {\n    fn go_on(&self) {}\n}\n\
        #[cfg(test)]\nmod tests {\n    fn helper() {\n        B;\n    }\n}\n";
    assert_eq!(dead(&[("src/main.rs", rust)]), ["B"]);
    let swift = "@main struct Shop: App {\n}\nstruct Meter: View {\n}\n#Preview {\n  Meter()\n}\n";
    assert_eq!(dead(&[("Shop.swift", swift)]), ["Meter"]);
}

#[test]
fn settings_templates_and_conventions_are_entry_points() {
    let files = [
        ("app/page.tsx", "export default function Home() {}\n"),
        (
            "package.json",
            r#"{"dependencies": {"next": "1"}, "scripts": {"a": "node dist/jobs/mail.js"}}"#,
        ),
        ("src/jobs/mail.ts", "export function sendMail() {}\n"),
        (
            "src/Row.vue",
            "<script>import { sum } from './math'</script>",
        ),
        ("src/math.ts", "export function sum() {}\n"),
        ("src/lost.ts", "export function lost() {}\n"),
    ];
    assert_eq!(dead(&files), ["lost"]);
}

#[test]
fn a_computed_import_may_load_anything_in_the_folder_that_it_names() {
    let files = [
        ("src/main.js", "import(`./plugins/${name}.js`)\n"),
        ("src/plugins/zip.js", "export function pack() {}\n"),
        ("src/old/tar.js", "export function roll() {}\n"),
    ];
    assert_eq!(dead(&files), ["roll"]);
}

#[test]
fn nothing_is_dead_in_a_library_or_where_the_way_in_is_unknown() {
    let unused = ("src/extra.ts", "export function extra() {}\n");
    let manifest = ("package.json", r#"{"exports": "./dist/index.js"}"#);
    let index = ("src/index.ts", "export const a = 1\n");
    assert_eq!(dead(&[index, unused]), ["extra"]);
    assert_eq!(dead(&[index, manifest, unused]), [""; 0]);
    let with_bom = format!("\u{FEFF}{}", manifest.1);
    assert_eq!(dead(&[index, (manifest.0, &with_bom), unused]), [""; 0]);
    assert_eq!(dead_in(&Codebase::of(&[unused])), [""; 0]);
}

#[test]
fn an_mdx_page_uses_what_it_imports() {
    let files = [
        ("src/main.tsx", "render()\n"),
        (
            "app/page.mdx",
            "import { Plot } from '@/parts/plot'\n\nNo Table here.\n\n<Plot />\n",
        ),
        ("parts/plot.tsx", "export function Plot() {}\n"),
        ("parts/table.tsx", "export function Table() {}\n"),
    ];
    assert_eq!(dead(&files), ["Table"]);
}

#[test]
fn a_tool_runs_the_files_that_import_it() {
    let files = [
        ("main.py", "print(1)\n"),
        (
            "load.py",
            "from locust import HttpUser\nclass Shopper(HttpUser): pass\n",
        ),
        (
            "spare.py",
            "from shop import User\nclass Browser(User): pass\n",
        ),
    ];
    assert_eq!(dead(&files), ["Browser"]);
}

#[test]
fn a_setting_may_name_a_function_with_its_module() {
    let files = [
        ("main.py", "print(1)\n"),
        (
            "cloud.tf",
            "handler = \"jobs.sweep.run\"\nname = \"spare.id\"\n",
        ),
        ("jobs/sweep.py", "def run(event): pass\n"),
        ("spare.py", "def idle(): pass\n"),
    ];
    assert_eq!(dead(&files), ["idle"]);
}

#[test]
fn a_translation_keeps_no_code_alive_and_a_template_does() {
    let main = (
        "app.py",
        "def send_report():\n    pass\n\nprint(__main__)\n",
    );
    let text = "msgid \"send_report\"\n";
    assert_eq!(dead(&[main, ("po/de.po", text)]), ["send_report"]);
    assert_eq!(dead(&[main, ("page.html", text)]), [""; 0]);
}
