//! All of a project's own files at one snapshot, read once for everything that looks at code.

use std::collections::BTreeSet;

use rayon::iter::{IntoParallelRefIterator, ParallelIterator};

use super::ecosystems::cargo::ModuleTree;
use super::paths::{extension_of, folder_of};
use super::{FileClass, ImportTarget, Outlines, imports};
use crate::progress::Progress;
use crate::repo::{Form, ObjectId, Repo};
use crate::syntax::{Language, MAX_SOURCE_BYTES, Outline};
use crate::text::{into_utf8, is_listed, joined};

/// Git takes a file for binary if it has a NUL among its first so many bytes.
const BINARY_TEST_BYTES: usize = 8000;
/// These hold no code, and are what a partial clone most often lacks.
const MEDIA_EXTENSIONS: &str = "png jpg jpeg gif webp avif bmp ico icns tif tiff psd heic mp3 wav \
    ogg flac m4a mp4 mov webm avi mkv ttf otf woff woff2 eot zip gz tgz bz2 xz 7z jar wasm bin \
    exe dll so dylib a db sqlite sqlite3 parquet onnx pt pkl xlsx pptx csv tsv jsonl log glb";

/// Our own pages name their generator within so many lines.
const PAGE_HEAD_LINES: usize = 5;

/// A file's place in [`Codebase::files`].
pub type FileId = usize;

#[derive(Default)]
pub struct Codebase {
    /// The product's, its tests' and its examples' text files, in the order of their paths.
    pub files: Vec<CodeFile>,
    /// Of every file in the snapshot, whether it was read or not.
    pub paths: BTreeSet<String>,
    /// Files that may hold code, and are too large or not in this clone.
    pub unread: Vec<String>,
}

pub struct CodeFile {
    pub path: String,
    pub blob: ObjectId,
    pub class: FileClass,
    pub text: String,
    /// `None` for settings, templates and code in a language that has no grammar.
    pub language: Option<Language>,
    /// Empty without a language. Its offsets are those of `text`.
    pub outline: Outline,
    /// One for each of the outline's imports.
    pub targets: Vec<ImportTarget>,
    /// It is Rust that nothing brings into the build.
    pub is_never_compiled: bool,
}

enum Reading {
    Text(Box<CodeFile>),
    NoCode,
    Failed,
}

impl Codebase {
    /// `documents` are further files that belong to the plan, and so are not read.
    pub fn read(repo: &Repo, blobs: &[(String, ObjectId)], documents: &[String]) -> Self {
        let mut wanted: Vec<&(String, ObjectId)> = blobs.iter().collect();
        wanted.retain(|(path, _)| may_hold_code(path) && !documents.contains(path));
        let outlines = Outlines::new(repo);
        let progress = Progress::new("Reading code", wanted.len());
        let read_one = |(path, blob): &&(String, ObjectId)| {
            progress.step();
            read_file(repo, &outlines, path, *blob)
        };
        let readings: Vec<Reading> = wanted.par_iter().map(read_one).collect();

        let mut code = Self {
            paths: blobs.iter().map(|(path, _)| path.clone()).collect(),
            ..Self::default()
        };
        for ((path, _), reading) in wanted.into_iter().zip(readings) {
            match reading {
                Reading::Text(file) => code.files.push(*file),
                Reading::NoCode => {}
                Reading::Failed => code.unread.push(path.clone()),
            }
        }
        code.link()
    }

    /// From paths and their texts, for tests.
    #[cfg(test)]
    pub fn of(files: &[(&str, &str)]) -> Self {
        let mut code = Self::default();
        for &(path, text) in files {
            code.paths.insert(path.into());
            if may_hold_code(path) {
                let parse = |language, data: &[u8]| Outline::read(language, data);
                let blob = ObjectId::null(gix::hash::Kind::Sha1);
                code.files
                    .push(CodeFile::new(path, blob, text.into(), parse));
            }
        }
        code.link()
    }

    fn link(mut self) -> Self {
        self.files.sort_by(|a, b| a.path.cmp(&b.path));
        let mut modules = ModuleTree::default();
        for file in &self.files {
            let outline = Some(&file.outline);
            modules.merge(ModuleTree::of_file(&file.path, &file.text, outline));
        }
        let resolved = imports::resolve_all(&self);
        for (file, targets) in self.files.iter_mut().zip(resolved) {
            file.targets = targets;
            file.is_never_compiled = modules.leaves_out(&file.path);
        }
        self
    }

    pub fn id_of(&self, path: &str) -> Option<FileId> {
        let by_path = |file: &CodeFile| file.path.as_str().cmp(path);
        self.files.binary_search_by(by_path).ok()
    }

    /// The files that were read, anywhere below a folder.
    pub fn ids_in(&self, folder: &str) -> std::ops::Range<FileId> {
        if folder.is_empty() {
            return 0..self.files.len();
        }
        let first_from = |bound: String| self.files.partition_point(|file| file.path < bound);
        // `0` is the character after `/`.
        first_from(format!("{folder}/"))..first_from(format!("{folder}0"))
    }

    /// The size of the files that are in a language that is read.
    pub fn source_bytes(&self) -> usize {
        let source = self.files.iter().filter(|file| file.language.is_some());
        source.map(|file| file.text.len()).sum()
    }

    pub fn has_folder(&self, folder: &str) -> bool {
        let prefix = format!("{folder}/");
        let next = self.paths.range(prefix.clone()..).next();
        folder.is_empty() || next.is_some_and(|path| path.starts_with(&prefix))
    }
}

impl CodeFile {
    fn new(
        path: &str,
        blob: ObjectId,
        text: String,
        parse: impl Fn(Language, &[u8]) -> Outline,
    ) -> Self {
        if is_mdx(path) {
            return Self::of_mdx(path, blob, &text);
        }
        let language = Language::of_file(path, text.as_bytes()).filter(|found| found.is_code());
        let outline = language.map(|language| parse(language, text.as_bytes()));
        Self {
            path: path.into(),
            blob,
            class: FileClass::of(path),
            text,
            language,
            outline: outline.unwrap_or_default(),
            targets: Vec::new(),
            is_never_compiled: false,
        }
    }

    /// Only its imports are code. The rest is a document, and no trace of what it names.
    fn of_mdx(path: &str, blob: ObjectId, text: &str) -> Self {
        let imports = text.lines().filter(|line| line.starts_with("import "));
        Self {
            path: path.into(),
            blob,
            class: FileClass::of(&format!("{}/", folder_of(path))),
            text: joined(imports, "\n"),
            language: None,
            outline: Outline::default(),
            targets: Vec::new(),
            is_never_compiled: false,
        }
    }

    /// Such as `rust`, or nothing.
    pub fn language_name(&self) -> &'static str {
        self.language.map_or("", Language::name)
    }

    /// TypeScript counts too.
    pub fn is_javascript(&self) -> bool {
        matches!(self.language_name(), "javascript" | "typescript")
    }

    /// Counting from 1. Empty past the end.
    pub fn line(&self, number: u32) -> &str {
        let index = (number as usize).saturating_sub(1);
        self.text.lines().nth(index).unwrap_or_default()
    }

    /// Null if it is not JSON.
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(self.text.trim_start_matches('\u{FEFF}')).unwrap_or_default()
    }

    pub fn is_product_source(&self) -> bool {
        self.class == FileClass::Product && self.language.is_some()
    }
}

fn may_hold_code(path: &str) -> bool {
    let extension = extension_of(path).to_lowercase();
    let is_media = is_listed(&extension, MEDIA_EXTENSIONS);
    (FileClass::of(path).is_own_code() && !is_media) || is_mdx(path)
}

/// A page of this kind imports the components that it shows. One in a guide only quotes imports.
fn is_mdx(path: &str) -> bool {
    extension_of(path) == "mdx" && !path.starts_with("doc")
}

/// As git judges it.
pub fn is_binary(data: &[u8]) -> bool {
    data[..data.len().min(BINARY_TEST_BYTES)].contains(&0)
}

/// A page that `audit --html` or `export` wrote names much code, and uses none.
fn is_our_page(data: &[u8]) -> bool {
    let mut head = data.split(|&byte| byte == b'\n').take(PAGE_HEAD_LINES);
    head.any(|line| line.starts_with(br#"<meta name="generator" content="git-claims">"#))
}

fn read_file(repo: &Repo, outlines: &Outlines, path: &str, blob: ObjectId) -> Reading {
    // What else is kept in LFS is data, which is large and often not fetched.
    let form = Language::of(path).map_or(Form::Stored, |_| Form::Content);
    let Ok(data) = repo.read(blob, form) else {
        return Reading::Failed;
    };
    if is_binary(&data) || is_our_page(&data) {
        return Reading::NoCode;
    }
    if data.len() > MAX_SOURCE_BYTES {
        // Anything else of this size is data.
        return match Language::of(path) {
            Some(_) => Reading::Failed,
            None => Reading::NoCode,
        };
    }
    let text = into_utf8(data);
    let parse = |_, data: &[u8]| {
        let source = outlines.read(path, data);
        source.map(|source| source.outline).unwrap_or_default()
    };
    Reading::Text(Box::new(CodeFile::new(path, blob, text, parse)))
}
