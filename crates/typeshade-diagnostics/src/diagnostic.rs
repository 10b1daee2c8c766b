//! A finding as data. Renderers and the protocol layer decide how it looks.

use std::path::PathBuf;

use crate::{Rule, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
    Info,
    Hint,
}

impl Severity {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Info => "info",
            Self::Hint => "hint",
        }
    }
}

/// One finding. `At` is [`Span`] inside the compiler, and [`crate::Location`] once it is handed out.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic<At = Span> {
    pub rule: Rule,
    pub severity: Severity,
    /// Says what is wrong, and stands alone.
    pub message: String,
    pub at: At,
    pub related: Vec<Label<At>>,
    /// Says what to write instead.
    pub help: Option<String>,
    pub fixes: Vec<Fix<At>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Label<At = Span> {
    pub at: At,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fix<At = Span> {
    pub title: String,
    pub edits: Vec<Edit<At>>,
    /// Whether `check --fix` may apply it: it changes no result and needs no guess at the author's intent.
    pub is_safe: bool,
    /// What it adds to the project's settings. Such a fix has no edits, and is never safe.
    pub setting: Option<Setting>,
}

/// A line to put at the top of a `typeshade.toml`, which need not exist yet.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Setting {
    pub path: PathBuf,
    /// With its line end.
    pub line: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edit<At = Span> {
    pub at: At,
    pub text: String,
}

impl<At> Edit<At> {
    pub fn new(at: At, text: impl Into<String>) -> Self {
        Self { at, text: text.into() }
    }
}

impl<At> Fix<At> {
    /// A fix that the author must choose.
    pub fn suggestion(title: impl Into<String>, edits: Vec<Edit<At>>) -> Self {
        Self { title: title.into(), edits, is_safe: false, setting: None }
    }

    pub fn safe(title: impl Into<String>, edits: Vec<Edit<At>>) -> Self {
        Self { title: title.into(), edits, is_safe: true, setting: None }
    }

    /// The same fix with every position converted.
    pub fn map<To>(self, mut convert: impl FnMut(At) -> To) -> Fix<To> {
        let edits = self.edits.into_iter().map(|edit| Edit::new(convert(edit.at), edit.text)).collect();
        Fix { title: self.title, edits, is_safe: self.is_safe, setting: self.setting }
    }
}

impl<At> Diagnostic<At> {
    /// A finding with the rule's default severity.
    pub fn new(rule: Rule, at: At, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { rule, severity: rule.severity(), message, at, related: Vec::new(), help: None, fixes: Vec::new() }
    }

    pub fn severity(&mut self, severity: Severity) -> &mut Self {
        self.severity = severity;
        self
    }

    pub fn label(&mut self, at: At, message: impl Into<String>) -> &mut Self {
        self.related.push(Label { at, message: message.into() });
        self
    }

    pub fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.help = Some(help.into());
        self
    }

    pub fn fix(&mut self, fix: Fix<At>) -> &mut Self {
        self.fixes.push(fix);
        self
    }

    /// Appends a new finding to `list`, and returns it for labels, help and fixes.
    pub fn push(list: &mut Vec<Self>, rule: Rule, at: At, message: impl Into<String>) -> &mut Self {
        list.push_mut(Self::new(rule, at, message))
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The same finding with every position converted.
    pub fn map<To>(self, mut convert: impl FnMut(At) -> To) -> Diagnostic<To> {
        let at = convert(self.at);
        let related = self.related.into_iter().map(|it| Label { at: convert(it.at), message: it.message }).collect();
        let fixes = self.fixes.into_iter().map(|fix| fix.map(&mut convert)).collect();
        Diagnostic {
            rule: self.rule,
            severity: self.severity,
            message: self.message,
            at,
            related,
            help: self.help,
            fixes,
        }
    }
}
