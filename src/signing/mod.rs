//! SSH signatures through `ssh-keygen -Y`, with the keys and the signers that git is set up with.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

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

/// What it printed, or else what it complained of.
fn ssh_keygen(
    repo: &Repo,
    arguments: &[&std::ffi::OsStr],
    input: &[u8],
) -> Result<Result<String, String>> {
    let program = repo
        .config("gpg.ssh.program")
        .unwrap_or_else(|| "ssh-keygen".into());
    let failed = |cause| {
        Error::io("run", Path::new(&program), &cause).with_hint("Install OpenSSH 8.2 or later.")
    };
    let input = temporary(input)?;
    let output = Command::new(&program)
        .arg("-Y")
        .args(arguments)
        .stdin(Stdio::from(input.reopen().map_err(failed)?))
        .output()
        .map_err(failed)?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Ok(if output.status.success() {
        Ok(text(&output.stdout))
    } else {
        Err(text(&output.stderr).trim().into())
    })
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
        match setting
            .strip_prefix("key::")
            .or(Some(&setting[..]).filter(|key| key.starts_with("ssh-")))
        {
            Some(public) => Ok(Self::InAgent(public.into())),
            None => (repo
                .config_path("user.signingkey")
                .filter(|path| path.is_file())
                .map(Self::File))
            .ok_or_else(|| {
                Code::NotFound.error(
                    format!("user.signingkey is '{setting}', which is no SSH key"),
                    hint,
                )
            }),
        }
    }

    pub fn sign(&self, repo: &Repo, purpose: Purpose, content: &[u8]) -> Result<String> {
        let sign = |key: &Path, more: &[&std::ffi::OsStr]| {
            ssh_keygen(
                repo,
                &[
                    &[
                        "sign".as_ref(),
                        "-n".as_ref(),
                        purpose.namespace().as_ref(),
                        "-f".as_ref(),
                        key.as_ref(),
                    ],
                    more,
                ]
                .concat(),
                content,
            )
        };
        let signature = match self {
            Self::File(path) => sign(path, &[]),
            Self::InAgent(public) => sign(temporary(public.as_bytes())?.path(), &["-U".as_ref()]),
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
        let (signers, signature) = (
            temporary(&self.0)?,
            temporary(signature.replace('\r', "").as_bytes())?,
        );
        let files: [&std::ffi::OsStr; 4] = [
            "-f".as_ref(),
            signers.path().as_ref(),
            "-s".as_ref(),
            signature.path().as_ref(),
        ];
        let revoked = repo
            .config_path("gpg.ssh.revocationFile")
            .filter(|path| path.is_file());
        for principal in ssh_keygen(
            repo,
            &[&["find-principals".as_ref()], &files[..]].concat(),
            b"",
        )?
        .unwrap_or_default()
        .lines()
        {
            let mut arguments = [
                &[
                    "verify".as_ref(),
                    "-n".as_ref(),
                    purpose.namespace().as_ref(),
                    "-I".as_ref(),
                    principal.as_ref(),
                ],
                &files[..],
            ]
            .concat();
            arguments.extend(
                revoked
                    .iter()
                    .flat_map(|path| ["-r".as_ref(), path.as_os_str()]),
            );
            if ssh_keygen(repo, &arguments, content)?.is_ok() {
                return Ok(Some(principal.into()));
            }
        }
        Ok(None)
    }
}
