//! A progress bar on stderr that appears only once the work has taken long enough to notice.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar for shorter work would only flicker.
const PATIENCE: Duration = Duration::from_millis(400);

pub struct Progress {
    label: &'static str,
    total: u64,
    done: AtomicU64,
    started: Instant,
    bar: OnceLock<ProgressBar>,
}

impl Progress {
    pub fn new(label: &'static str, total: usize) -> Self {
        Self {
            label,
            total: total as u64,
            done: AtomicU64::new(0),
            started: Instant::now(),
            bar: OnceLock::new(),
        }
    }

    pub fn step(&self) {
        let done = self.done.fetch_add(1, Ordering::Relaxed) + 1;
        if self.started.elapsed() > PATIENCE {
            self.bar.get_or_init(|| self.new_bar()).set_position(done);
        }
    }

    /// indicatif draws nothing when stderr is not a terminal.
    fn new_bar(&self) -> ProgressBar {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}")
            .expect("the template is fixed");
        ProgressBar::new(self.total)
            .with_style(style)
            .with_message(self.label)
            .with_finish(ProgressFinish::AndClear)
    }
}

/// For work of unknown length. It shows for as long as it is ticked.
pub fn spinner(label: &str) -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}")
        .expect("the template is fixed");
    ProgressBar::new_spinner()
        .with_style(style)
        .with_message(label.replace(char::is_control, " "))
        .with_finish(ProgressFinish::AndClear)
}
