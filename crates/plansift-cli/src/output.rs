//! Standard output, standard error, and the `--output` file.

use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

use anyhow::{Context, Result};
use clap::ColorChoice;
use plansift_render::{TextOptions, printable};

/// Large enough that an estate's report takes few system calls, and small enough to stay in the cache.
const BUFFER: usize = 256 * 1024;

/// The buffer is a concrete type so that a serialiser's many small writes are inlined.
pub type Sink = BufWriter<Box<dyn Write>>;

/// Writes to the file, or else to standard output. A reader that stops reading, such as `head`, is not an error.
pub fn write(file: Option<&Path>, content: impl FnOnce(&mut Sink) -> io::Result<()>) -> Result<()> {
    let attempt = || {
        let target: Box<dyn Write> = match file {
            Some(path) => Box::new(File::create(path)?),
            None => Box::new(io::stdout().lock()),
        };
        let mut sink = BufWriter::with_capacity(BUFFER, target);
        content(&mut sink)?;
        sink.flush()
    };
    match attempt() {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.with_context(|| match file {
            Some(path) => format!("could not write {}", path.display()),
            None => "could not write to standard output".to_owned(),
        }),
    }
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
    let _ = writeln!(io::stderr(), "{prefix}{}", printable(message));
}
