//! Runs another program under a time limit, and leaves none of its processes behind.

mod log;

use std::ffi::OsStr;
use std::io::{self, Seek, Write};
use std::process::Command;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};

pub use self::log::{Log, Overflow};
use crate::error::{Code, Result};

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
    Overflowed(Overflow),
    NotStarted(String),
}

pub struct Finished {
    pub ending: Ending,
    pub output: String,
    pub errors: String,
}

pub fn command(program: impl AsRef<OsStr>) -> Command {
    outside_the_repository(Command::new(program))
}

/// Runs a line in the shell that git uses, which on Windows is seldom on the `PATH`.
pub fn shell(line: &str) -> Command {
    let mut shell = outside_the_repository(gix::path::env::shell_command());
    // The last word is the name that the shell complains under.
    shell.args(["-c", "--", line, "sh"]);
    shell
}

fn outside_the_repository(mut command: Command) -> Command {
    for name in REPOSITORY_VARIABLES {
        command.env_remove(name);
    }
    command
}

/// For a program whose answer is needed whole.
pub fn supervise(command: Command, input: &str, limit: Duration, label: &str) -> Result<Finished> {
    let (output, errors) = (Log::new()?, Log::new()?);
    let streams = Streams {
        input,
        output: &output,
        errors: &errors,
    };
    Ok(Finished {
        ending: run_interruptibly(command, &streams, limit, label)?,
        output: output.read_whole()?,
        errors: errors.read_whole()?,
    })
}

/// For a program that may print a great deal. The log has both streams, as they were written.
pub fn supervise_into_log(command: Command, limit: Duration, label: &str) -> Result<(Ending, Log)> {
    let log = Log::new()?;
    let streams = Streams {
        input: "",
        output: &log,
        errors: &log,
    };
    Ok((run_interruptibly(command, &streams, limit, label)?, log))
}

struct Streams<'s> {
    input: &'s str,
    output: &'s Log,
    errors: &'s Log,
}

impl Streams<'_> {
    fn connect(&self, command: &mut Command) -> io::Result<()> {
        let mut stdin = tempfile::tempfile()?;
        stdin.write_all(self.input.as_bytes())?;
        stdin.rewind()?;
        command
            .stdin(stdin)
            .stdout(self.output.writer()?)
            .stderr(self.errors.writer()?);
        Ok(())
    }
}

fn run_interruptibly(
    mut command: Command,
    streams: &Streams,
    limit: Duration,
    label: &str,
) -> Result<Ending> {
    streams.connect(&mut command).map_err(log::unwritable)?;
    catch_interrupts();
    RUNNING.fetch_add(1, Ordering::SeqCst);
    let ending = run(command, streams, limit, label);
    RUNNING.fetch_sub(1, Ordering::SeqCst);
    if INTERRUPTED.load(Ordering::SeqCst) {
        return Err(Code::Io.error(format!("{label} was interrupted"), "Run it again."));
    }
    Ok(ending)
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

fn run(mut command: Command, streams: &Streams, limit: Duration, label: &str) -> Ending {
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
    let ending = wait(child.as_mut(), streams, limit, label);
    // Even a program that ended by itself may have left children in its group.
    let _ = child.start_kill().and_then(|()| child.inner_mut().wait());
    #[cfg(target_os = "linux")]
    kill_strays(&tag);
    ending
}

fn wait(child: &mut dyn ChildWrapper, streams: &Streams, limit: Duration, label: &str) -> Ending {
    let started = Instant::now();
    let spinner = crate::progress::spinner(label);
    loop {
        let status = child.inner_mut().try_wait();
        // Even if it has ended, since what lies past the limit would not be read.
        if streams.output.overflows() || streams.errors.overflows() {
            return Ending::Overflowed(Overflow);
        }
        if let Ok(Some(status)) = status {
            return Ending::Exited(status.code());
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
