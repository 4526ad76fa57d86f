//! Keeps a build tool from taking a restored file for one that it has compiled.

use std::fs::{File, Metadata};
use std::path::Path;
use std::time::{Duration, SystemTime};

/// Editors save by writing a file and then renaming it, which takes far less than this.
const SAVING_TIME: Duration = Duration::from_millis(50);

/// Gives the present time to a file that came to its place after it was last written, as with
/// `mv lib.rs.bak lib.rs` or `cp -p`. Its own time may be older than a build of other code.
pub fn renew_if_restored(path: &Path) {
    let Ok(metadata) = path.symlink_metadata() else {
        return;
    };
    let times = metadata.modified().ok().zip(arrival(&metadata));
    if metadata.is_file() && times.is_some_and(|(written, came)| came > written + SAVING_TIME) {
        // This fails only for someone else's file, or on a disk that cannot be written.
        let _ = File::open(path).and_then(|file| file.set_modified(SystemTime::now()));
    }
}

#[cfg(unix)]
fn arrival(metadata: &Metadata) -> Option<SystemTime> {
    use std::os::unix::fs::MetadataExt;

    let seconds = metadata.ctime().try_into().ok()?;
    let nanoseconds = metadata.ctime_nsec().try_into().ok()?;
    SystemTime::UNIX_EPOCH.checked_add(Duration::new(seconds, nanoseconds))
}

#[cfg(not(unix))]
fn arrival(_: &Metadata) -> Option<SystemTime> {
    None
}
