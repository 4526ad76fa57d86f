//! Opens a file in the editor that git uses.

use std::path::Path;

use super::command::GitRun;
use super::{ByteSlice, Repo};
use crate::catalog::Place;
use crate::error::{Code, Error, Result};

/// These take `+LINE`. Any other editor would open a file of that name.
const GO_TO_A_LINE: [&str; 9] = [
    "editor",
    "emacs",
    "emacsclient",
    "kak",
    "micro",
    "nano",
    "nvim",
    "vi",
    "vim",
];

impl Repo {
    /// Returns when the editor is closed.
    pub fn edit(&self, place: &Place) -> Result<()> {
        let root = self.root()?;
        let editor = GitRun::new(root, &["var", "GIT_EDITOR"])?.stdout()?;
        let editor = editor.trim().to_str_lossy();
        let command = editor.split(' ').next();
        let program = command.and_then(|it| it.rsplit('/').next());
        // As in git, the setting is a shell's command line, and the path is only ever an argument.
        let mut shell = gix::path::env::shell_command();
        shell.args(["-c", &format!("{editor} \"$@\""), "editor"]);
        if let Some(lines) = place.lines
            && program.is_some_and(|program| GO_TO_A_LINE.contains(&program))
        {
            shell.arg(format!("+{}", lines.start));
        }
        let status = shell.arg(root.join(&place.path)).status();
        let status = status.map_err(|cause| Error::io("run", Path::new("sh"), &cause))?;
        if status.success() {
            return Ok(());
        }
        let hint = "Choose another: git config --global core.editor EDITOR";
        Err(Code::Io.error(format!("the editor '{editor}' failed"), hint))
    }
}
