//! Shows each of clang's diagnostics once, although both passes read the same source.

use std::collections::HashSet;

/// The diagnostics shown so far for one source.
#[derive(Default)]
pub struct Shown(HashSet<String>);

impl Shown {
    /// The part of one pass's messages that no earlier pass has shown.
    pub fn news(&mut self, messages: &str) -> String {
        let diagnostics = split(messages);
        let news = diagnostics.iter().filter(|text| !self.0.contains(*text)).cloned().collect();
        self.0.extend(diagnostics.into_iter().filter(|text| text.lines().any(is_headline)));
        news
    }
}

fn is_headline(line: &str) -> bool {
    // Quoted source lines are indented.
    !line.starts_with(' ') && (line.contains("warning: ") || line.contains("error: "))
}

/// Cuts messages into diagnostics, each with its include stack and notes, and drops the totals.
fn split(messages: &str) -> Vec<String> {
    let mut diagnostics = vec![String::new()];
    let mut include_stack = String::new();
    for line in messages.split_inclusive('\n') {
        if line.starts_with("In file included from ") {
            include_stack += line;
        } else if !line.contains(" generated when compiling for ") {
            diagnostics.extend(is_headline(line).then(String::new));
            let current = diagnostics.last_mut().expect("there is always one");
            *current += &std::mem::take(&mut include_stack);
            *current += line;
        }
    }
    diagnostics
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_second_pass_shows_only_its_own() {
        let both = "In file included from a.hip:1:\nb.h:2:3: warning: unused\n    2 | int x;\n";
        let host = "a.hip:9:1: error: no\n    9 | // error: here\na.hip:3:1: note: see\n";
        let mut shown = Shown::default();
        let total = "1 warning generated when compiling for gfx1030.\n";
        assert_eq!(shown.news(&format!("{both}{total}")), both);
        assert_eq!(shown.news(&format!("{host}{both}")), host);
    }
}
