//! Runs another program under a time limit, and leaves none of its processes behind.

use std::io::{Read, Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use process_wrap::std::CommandWrap;

use crate::error::{Code, Error, Result};

const MAX_OUTPUT_BYTES: u64 = 256 << 20;
/// Set for the program, so that its descendants can be found even if they leave its process group.
const TAG: &str = "GIT_CLAIMS_RUN";
/// They point at this repository, and would mislead a git that runs in another.
const REPOSITORY_VARIABLES: [&str; 7] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "CLAIMS_CATALOG",
];

static RUNNING: AtomicUsize = AtomicUsize::new(0);
static INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    /// `None` if a signal ended it.
    Exited(Option<i32>),
    TimedOut,
    NotStarted(String),
}

pub struct Finished {
    pub ending: Ending,
    /// With `input`, stdout alone. Otherwise both streams, in the order that they were written.
    pub output: String,
    pub errors: String,
}

pub fn command(program: &str) -> Command {
    // On Windows these are scripts, which are not found without their extension.
    let is_script = cfg!(windows) && ["npm", "pnpm", "yarn"].contains(&program);
    let mut command = Command::new(if is_script {
        format!("{program}.cmd")
    } else {
        program.to_owned()
    });
    REPOSITORY_VARIABLES
        .iter()
        .for_each(|name| _ = command.env_remove(name));
    command
}

pub fn supervise(
    mut command: Command,
    input: Option<&str>,
    limit: Duration,
    label: &str,
) -> Result<Finished> {
    let failed = |cause| Error::io("run", Path::new(label), &cause);
    // Files, unlike pipes, never fill up and are not held open by a stray child.
    let [mut stdin, mut output, mut errors] = [
        tempfile::tempfile().map_err(failed)?,
        tempfile::tempfile().map_err(failed)?,
        tempfile::tempfile().map_err(failed)?,
    ];
    stdin
        .write_all(input.unwrap_or_default().as_bytes())
        .and_then(|()| stdin.rewind())
        .map_err(failed)?;
    let stderr = if input.is_some() { &errors } else { &output }
        .try_clone()
        .map_err(failed)?;
    let tag = format!("{}-{}", std::process::id(), crate::catalog::Stamp::now());
    command
        .stdin(stdin)
        .stdout(Stdio::from(output.try_clone().map_err(failed)?))
        .stderr(stderr)
        .env(TAG, &tag);
    let program = command.get_program().to_string_lossy().into_owned();
    let mut command = CommandWrap::from(command);
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessGroup::leader());
    #[cfg(windows)]
    command.wrap(process_wrap::std::JobObject);

    // In a group of its own, the program does not get the terminal's Ctrl-C. Only the first call sets a handler.
    let _ = ctrlc::set_handler(|| {
        if RUNNING.load(Ordering::SeqCst) == 0 {
            std::process::exit(130)
        } else {
            INTERRUPTED.store(true, Ordering::SeqCst)
        }
    });
    RUNNING.fetch_add(1, Ordering::SeqCst);
    let ending = match command.spawn() {
        Err(cause) => Ending::NotStarted(format!("cannot start {program}: {cause}")),
        Ok(mut child) => {
            let (started, spinner) = (Instant::now(), crate::progress::spinner(label));
            let ending = loop {
                let overflows = || {
                    [&output, &errors].iter().any(|file| {
                        file.metadata()
                            .is_ok_and(|file| file.len() > MAX_OUTPUT_BYTES)
                    })
                };
                match child.inner_mut().try_wait() {
                    Ok(Some(status)) => break Ending::Exited(status.code()),
                    _ if overflows() => {
                        break Ending::NotStarted(format!(
                            "it printed more than the limit of {} MiB",
                            MAX_OUTPUT_BYTES >> 20
                        ));
                    }
                    Ok(None)
                        if started.elapsed() < limit && !INTERRUPTED.load(Ordering::SeqCst) =>
                    {
                        spinner.tick()
                    }
                    _ => break Ending::TimedOut,
                }
                std::thread::sleep(
                    (started.elapsed() / 10)
                        .clamp(Duration::from_millis(1), Duration::from_millis(100)),
                );
            };
            let _ = child.start_kill().and_then(|()| child.inner_mut().wait());
            kill_strays(&tag);
            ending
        }
    };
    RUNNING.fetch_sub(1, Ordering::SeqCst);
    if INTERRUPTED.load(Ordering::SeqCst) {
        return Err(Code::Io.error(format!("{label} was interrupted"), "Run it again."));
    }
    let read = |file: &mut std::fs::File| {
        let mut bytes = Vec::new();
        file.rewind()
            .and_then(|()| file.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes))
            .map_err(failed)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    };
    Ok(Finished {
        ending,
        output: read(&mut output)?,
        errors: read(&mut errors)?,
    })
}

/// Ends the daemons that the program started. Only Linux shows which those are.
fn kill_strays(tag: &str) {
    #[cfg(target_os = "linux")]
    for entry in std::fs::read_dir("/proc").into_iter().flatten().flatten() {
        let pid = entry
            .file_name()
            .to_str()
            .and_then(|name| name.parse().ok())
            .and_then(rustix::process::Pid::from_raw);
        let is_ours = |environment: Vec<u8>| {
            environment
                .split(|&byte| byte == 0)
                .any(|variable| variable == format!("{TAG}={tag}").as_bytes())
        };
        if let Some(pid) =
            pid.filter(|_| std::fs::read(entry.path().join("environ")).is_ok_and(is_ours))
        {
            let _ = rustix::process::kill_process(pid, rustix::process::Signal::KILL);
        }
    }
    #[cfg(not(target_os = "linux"))]
    let _ = tag;
}
