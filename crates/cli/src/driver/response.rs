//! Response files: `@FILE` stands for the words in FILE.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::ffi::{OsStrExt, OsStringExt};

use anyhow::{Context, Result, ensure};

const MAX_NESTING: u32 = 32;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub fn expand(arguments: Vec<OsString>) -> Result<Vec<OsString>> {
    let mut words = Vec::new();
    expand_into(&mut words, arguments, 0)?;
    Ok(words)
}

fn expand_into(words: &mut Vec<OsString>, arguments: Vec<OsString>, depth: u32) -> Result<()> {
    for argument in arguments {
        let Some(path) = argument.as_bytes().strip_prefix(b"@").map(OsStr::from_bytes) else {
            words.push(argument);
            continue;
        };
        ensure!(depth < MAX_NESTING, "response files nest more than {MAX_NESTING} deep");
        let text = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let inner = split(&text).with_context(|| format!("in {}", path.display()))?;
        expand_into(words, inner, depth + 1)?;
    }
    Ok(())
}

pub fn split(text: &[u8]) -> Result<Vec<OsString>> {
    let mut text = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text).to_vec();
    text.retain(|&byte| byte != b'\r');
    let words = shlex::bytes::split(&text).context("a quotation is not closed")?;
    Ok(words.into_iter().map(OsString::from_vec).collect())
}

/// The text of a response file that clang reads back as `words`.
pub fn join<'a>(words: impl Iterator<Item = &'a OsStr>) -> Vec<u8> {
    let mut text = Vec::new();
    for word in words {
        text.push(b'"');
        for &byte in word.as_bytes() {
            text.extend(matches!(byte, b'"' | b'\\').then_some(b'\\'));
            text.push(byte);
        }
        text.extend(b"\"\n");
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_saved_on_windows_splits_like_any_other() {
        let words = split("\u{feff}-c\r\n\"my file.hip\"\r\n".as_bytes()).unwrap();
        assert_eq!(words, ["-c", "my file.hip"]);
    }

    #[test]
    fn joined_words_split_back() {
        let words = ["-DNAME=\"a b\"", "back\\slash", "it's"];
        assert_eq!(split(&join(words.iter().map(OsStr::new))).unwrap(), words);
    }

    #[test]
    fn a_file_that_names_itself_is_refused() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let name = format!("@{}", file.path().display());
        fs::write(&file, &name).unwrap();
        assert!(expand(vec![name.into()]).unwrap_err().to_string().contains("nest"));
    }
}
