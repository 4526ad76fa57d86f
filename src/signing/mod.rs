//! SSH signatures through `ssh-keygen -Y`, with the keys and the signers that git is set up with.

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::NamedTempFile;

use crate::catalog::Key;
use crate::error::{Code, Error, Result};
use crate::repo::Repo;

/// On a verdict: its signature, as ssh-keygen writes it.
pub const SIGNATURE: Key<String> = Key::new("signature");

/// What a signature is for, so that none can pass for one of another kind, or for a commit's.
#[derive(Clone, Copy)]
pub enum Purpose {
    Assertion,
    Verdict,
}

impl Purpose {
    fn namespace(self) -> &'static str {
        match self {
            Self::Assertion => "git-claims-assertion",
            Self::Verdict => "git-claims-verdict",
        }
    }
}

fn temporary(content: &[u8]) -> Result<NamedTempFile> {
    let file = NamedTempFile::new().and_then(|mut file| file.write_all(content).map(|()| file));
    file.map_err(|cause| Error::io("write to", &std::env::temp_dir(), &cause))
}

/// One call of `ssh-keygen -Y`.
struct SshKeygen(Command);

impl SshKeygen {
    fn new(repo: &Repo, operation: &str) -> Self {
        let program = repo.config("gpg.ssh.program");
        let mut command = Command::new(program.as_deref().unwrap_or("ssh-keygen"));
        command.args(["-Y", operation]);
        Self(command)
    }

    fn flag(mut self, flag: &str) -> Self {
        self.0.arg(flag);
        self
    }

    fn option(mut self, flag: &str, value: impl AsRef<OsStr>) -> Self {
        self.0.arg(flag).arg(value);
        self
    }

    /// What it printed, or else what it complained of.
    fn run(mut self, input: &[u8]) -> Result<Result<String, String>> {
        let input = temporary(input)?;
        let output = input
            .reopen()
            .and_then(|input| self.0.stdin(input).output());
        let output = output.map_err(|cause| {
            Error::io("run", Path::new(self.0.get_program()), &cause)
                .with_hint("Install OpenSSH 8.2 or later.")
        })?;
        if output.status.success() {
            Ok(Ok(String::from_utf8_lossy(&output.stdout).into_owned()))
        } else {
            Ok(Err(String::from_utf8_lossy(&output.stderr).trim().into()))
        }
    }
}

pub enum SigningKey {
    File(PathBuf),
    /// A public key whose private half is in the agent.
    InAgent(String),
}

impl SigningKey {
    pub fn of(repo: &Repo) -> Result<Self> {
        let hint = "Name one: git config user.signingkey ~/.ssh/id_ed25519";
        let setting = repo
            .config("user.signingkey")
            .ok_or_else(|| Code::NotFound.error("there is no key to sign with", hint))?;
        if let Some(public) = setting.strip_prefix("key::") {
            return Ok(Self::InAgent(public.into()));
        }
        if setting.starts_with("ssh-") {
            return Ok(Self::InAgent(setting));
        }
        match repo.config_path("user.signingkey") {
            Some(path) if path.is_file() => Ok(Self::File(path)),
            _ => {
                let message = format!("user.signingkey is '{setting}', which is no SSH key");
                Err(Code::NotFound.error(message, hint))
            }
        }
    }

    pub fn sign(&self, repo: &Repo, purpose: Purpose, content: &[u8]) -> Result<String> {
        let sign = SshKeygen::new(repo, "sign").option("-n", purpose.namespace());
        let signature = match self {
            Self::File(path) => sign.option("-f", path).run(content),
            Self::InAgent(public) => {
                let public = temporary(public.as_bytes())?;
                sign.option("-f", public.path()).flag("-U").run(content)
            }
        };
        signature?.map_err(|why| {
            Code::Io.error(
                format!("cannot sign: {why}"),
                "Check user.signingkey, and that the agent has the key.",
            )
        })
    }
}

/// The content of an allowed-signers file.
pub struct Signers(pub Vec<u8>);

impl Signers {
    pub fn path(repo: &Repo) -> Result<PathBuf> {
        repo.config_path("gpg.ssh.allowedSignersFile")
            .ok_or_else(|| {
                Code::NotFound.error(
                    "git has no list of allowed signers",
                    "Name one: git config gpg.ssh.allowedSignersFile PATH",
                )
            })
    }

    /// Who signed it, if the signature is good and theirs is an allowed key.
    pub fn verify(
        &self,
        repo: &Repo,
        purpose: Purpose,
        content: &[u8],
        signature: &str,
    ) -> Result<Option<String>> {
        let signers = temporary(&self.0)?;
        // A checkout on Windows may have given the signature CRLF, which ssh-keygen refuses.
        let signature = temporary(signature.replace('\r', "").as_bytes())?;
        let revoked = repo
            .config_path("gpg.ssh.revocationFile")
            .filter(|path| path.is_file());
        let principals = SshKeygen::new(repo, "find-principals")
            .option("-f", signers.path())
            .option("-s", signature.path())
            .run(b"")?;
        for principal in principals.unwrap_or_default().lines() {
            let mut verify = SshKeygen::new(repo, "verify")
                .option("-n", purpose.namespace())
                .option("-I", principal)
                .option("-f", signers.path())
                .option("-s", signature.path());
            if let Some(revoked) = &revoked {
                verify = verify.option("-r", revoked);
            }
            if verify.run(content)?.is_ok() {
                return Ok(Some(principal.into()));
            }
        }
        Ok(None)
    }
}
