//! Standard output, standard error, and the `--output` file.

use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::ColorChoice;
use plansift_render::{TextOptions, printable, without_ci_commands};

/// Large enough that an estate's report takes few system calls, and small enough to stay in the cache.
const BUFFER: usize = 256 * 1024;

/// The buffer is a concrete type so that a serialiser's many small writes are inlined.
pub type Sink = BufWriter<Box<dyn Write>>;

/// Writes to the file, or else to standard output. A reader that stops reading, such as `head`, is not an error.
pub fn write(file: Option<&Path>, content: impl FnOnce(&mut Sink) -> io::Result<()>) -> Result<()> {
    let fill = |target: Box<dyn Write>| {
        let mut sink = BufWriter::with_capacity(BUFFER, target);
        content(&mut sink)?;
        sink.flush()
    };
    let result = match file {
        Some(path) => replace(path, |file| fill(Box::new(file))),
        None => fill(Box::new(io::stdout().lock())),
    };
    match result {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.with_context(|| match file {
            Some(path) => format!("could not write {}", path.display()),
            None => "could not write to standard output".to_owned(),
        }),
    }
}

/// Writes beside the file and then renames, so that a failed write keeps the old content.
fn replace(path: &Path, fill: impl FnOnce(File) -> io::Result<()>) -> io::Result<()> {
    let Some(target) = regular_target(path) else {
        return fill(File::create(path)?);
    };
    // Opening it keeps the rename from replacing a file that may not be written.
    let old = match File::options().write(true).open(&target) {
        Ok(file) => Some(file.metadata()?),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let folder = target.parent().unwrap_or(Path::new("."));
    let draft = match tempfile::Builder::new().make_in(folder, |path| File::create_new(path)) {
        Ok(draft) => draft,
        // A file may be writable in a folder that is not.
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => return fill(File::create(path)?),
        Err(error) => return Err(error.kind().into()),
    };
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    fill(draft.as_file().try_clone()?)?;
    draft.persist(target)?;
    Ok(())
}

/// Where the path's links end. Nothing for a device, a pipe or an open descriptor, which a rename would not reach.
fn regular_target(path: &Path) -> Option<PathBuf> {
    const MAX_LINKS: usize = 40;

    let mut path = std::path::absolute(path).ok()?;
    for _ in 0..MAX_LINKS {
        if path.starts_with("/dev/fd") || path.starts_with("/proc") {
            return None;
        }
        match path.read_link() {
            Ok(link) => path = path.parent()?.join(link),
            Err(_) if path.exists() && !path.is_file() => return None,
            Err(_) => return Some(path),
        }
    }
    None
}

/// Whether a person is reading the output as it comes.
pub fn is_terminal(file: Option<&Path>) -> bool {
    file.is_none() && io::stdout().is_terminal()
}

/// The colour and width that suit where the text is going.
pub fn text_options(file: Option<&Path>, color: ColorChoice) -> TextOptions {
    let mut options = TextOptions::default();
    options.colour = match color {
        ColorChoice::Always => true,
        ColorChoice::Never => false,
        ColorChoice::Auto => {
            file.is_none() && anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
        }
    };
    if options.colour {
        // Making the stream switches a Windows console to understanding the escapes.
        let _ = anstream::AutoStream::always_ansi(io::stdout());
    }
    if is_terminal(file)
        && let Some((width, _)) = terminal_size::terminal_size()
    {
        options.width = usize::from(width.0).clamp(40, 110) - 1;
    }
    options
}

/// The kinds of message on standard error.
pub enum Level {
    Note,
    Warning,
    Error,
}

/// Prints a message on standard error. It may quote a file's name or a server's reply, so escapes are spelled out.
pub fn say(level: Level, message: &str) {
    let prefix = match level {
        Level::Note => "",
        Level::Warning => "warning: ",
        Level::Error => "error: ",
    };
    let _ = writeln!(io::stderr(), "{prefix}{}", without_ci_commands(&printable(message)));
}
