//! Runs another program under a time limit, and leaves none of its processes behind.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};

use crate::error::{Code, Error, Result};

/// A program that prints in an endless loop must not fill the disk.
const MAX_OUTPUT_BYTES: u64 = 256 << 20;
/// Between looks at the program: short at first, since most end quickly, then cheap.
const SHORTEST_PAUSE: Duration = Duration::from_millis(1);
const LONGEST_PAUSE: Duration = Duration::from_millis(100);
/// What shells report for a process that Ctrl-C ended.
const INTERRUPTED_STATUS: i32 = 130;
/// Set for the program, so that its descendants can be found even outside its process group.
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
    for name in REPOSITORY_VARIABLES {
        command.env_remove(name);
    }
    command
}

pub fn supervise(
    mut command: Command,
    input: Option<&str>,
    limit: Duration,
    label: &str,
) -> Result<Finished> {
    let failed = |cause| Error::io("run", Path::new(label), &cause);
    let capture = Capture::connect(&mut command, input).map_err(failed)?;
    catch_interrupts();
    RUNNING.fetch_add(1, Ordering::SeqCst);
    let ending = run(command, &capture, limit, label);
    RUNNING.fetch_sub(1, Ordering::SeqCst);
    if INTERRUPTED.load(Ordering::SeqCst) {
        return Err(Code::Io.error(format!("{label} was interrupted"), "Run it again."));
    }
    Ok(Finished {
        ending,
        output: read_back(&capture.output).map_err(failed)?,
        errors: read_back(&capture.errors).map_err(failed)?,
    })
}

/// Where a program's output goes. Unlike pipes, files never fill up or wait for a stray child.
struct Capture {
    output: File,
    errors: File,
}

impl Capture {
    fn connect(command: &mut Command, input: Option<&str>) -> io::Result<Self> {
        let mut stdin = tempfile::tempfile()?;
        stdin.write_all(input.unwrap_or_default().as_bytes())?;
        stdin.rewind()?;
        let output = tempfile::tempfile()?;
        let errors = tempfile::tempfile()?;
        let stderr = if input.is_some() { &errors } else { &output };
        command
            .stdin(stdin)
            .stdout(output.try_clone()?)
            .stderr(stderr.try_clone()?);
        Ok(Self { output, errors })
    }

    fn overflows(&self) -> bool {
        let is_full = |file: &File| {
            file.metadata()
                .is_ok_and(|file| file.len() > MAX_OUTPUT_BYTES)
        };
        is_full(&self.output) || is_full(&self.errors)
    }
}

fn read_back(mut file: &File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// In a group of its own, a program does not get the terminal's Ctrl-C, so we end it ourselves.
fn catch_interrupts() {
    // Only the first call sets a handler, and the others fail harmlessly.
    let _ = ctrlc::set_handler(|| {
        if RUNNING.load(Ordering::SeqCst) == 0 {
            std::process::exit(INTERRUPTED_STATUS);
        }
        INTERRUPTED.store(true, Ordering::SeqCst);
    });
}

fn run(mut command: Command, capture: &Capture, limit: Duration, label: &str) -> Ending {
    let tag = format!("{}-{}", std::process::id(), jiff::Timestamp::now());
    command.env(TAG, &tag);
    let program = command.get_program().to_string_lossy().into_owned();
    let mut command = CommandWrap::from(command);
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessGroup::leader());
    #[cfg(windows)]
    command.wrap(process_wrap::std::JobObject);
    let mut child = match command.spawn() {
        Ok(child) => child,
        Err(cause) => return Ending::NotStarted(format!("cannot start {program}: {cause}")),
    };
    let ending = wait(child.as_mut(), capture, limit, label);
    // Even a program that ended by itself may have left children in its group.
    let _ = child.start_kill().and_then(|()| child.inner_mut().wait());
    #[cfg(target_os = "linux")]
    kill_strays(&tag);
    ending
}

fn wait(child: &mut dyn ChildWrapper, capture: &Capture, limit: Duration, label: &str) -> Ending {
    let started = Instant::now();
    let spinner = crate::progress::spinner(label);
    loop {
        let status = child.inner_mut().try_wait();
        if let Ok(Some(status)) = status {
            return Ending::Exited(status.code());
        }
        if capture.overflows() {
            let most = MAX_OUTPUT_BYTES >> 20;
            return Ending::NotStarted(format!("it printed more than the limit of {most} MiB"));
        }
        if status.is_err() || started.elapsed() >= limit || INTERRUPTED.load(Ordering::SeqCst) {
            return Ending::TimedOut;
        }
        spinner.tick();
        // Waiting adds at most a tenth to the program's own time.
        std::thread::sleep((started.elapsed() / 10).clamp(SHORTEST_PAUSE, LONGEST_PAUSE));
    }
}

/// Ends the daemons that the program started. Only Linux shows which those are.
#[cfg(target_os = "linux")]
fn kill_strays(tag: &str) {
    use rustix::process::{Pid, Signal, kill_process};

    let tagged = format!("{TAG}={tag}");
    for entry in std::fs::read_dir("/proc").into_iter().flatten().flatten() {
        let number = entry.file_name().to_string_lossy().parse();
        let Some(pid) = number.ok().and_then(Pid::from_raw) else {
            continue;
        };
        let environment = std::fs::read(entry.path().join("environ")).unwrap_or_default();
        let mut variables = environment.split(|&byte| byte == 0);
        if variables.any(|variable| variable == tagged.as_bytes()) {
            let _ = kill_process(pid, Signal::KILL);
        }
    }
}
