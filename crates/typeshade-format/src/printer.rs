//! dprint, set up to come close to Prettier.

use std::path::Path;

use dprint_plugin_typescript::configuration::{
    BracePosition, Configuration, ConfigurationBuilder, NamedTypeImportsExportsOrder, NextControlFlowPosition,
    OperatorPosition, QuoteProps, QuoteStyle, SameOrNextLinePosition, SemiColons, SortOrder, TrailingCommas as Commas,
    UseBraces, UseParentheses,
};
use dprint_plugin_typescript::{FormatTextOptions, format_text};

use crate::layout::{IGNORE_COMMENT, IGNORE_FILE_COMMENT};
use crate::{FormatStyle, TrailingCommas};

pub struct Printer {
    file: Configuration,
    single_line: Configuration,
}

impl Printer {
    pub fn new(style: FormatStyle) -> Self {
        let file = configuration(style);
        let single_line = Configuration { line_width: u16::MAX.into(), semi_colons: SemiColons::Asi, ..file.clone() };
        Self { file, single_line }
    }

    pub fn file(&self, text: String) -> Result<String, String> {
        print(text, &self.file)
    }

    /// An expression on one line, if it can stand on one.
    pub fn expression(&self, text: &str) -> Option<String> {
        let printed = print(text.to_owned(), &self.single_line).ok()?;
        Some(printed.trim_end().to_owned()).filter(|it| !it.contains('\n'))
    }
}

fn print(text: String, config: &Configuration) -> Result<String, String> {
    let path = Path::new("shader.ts");
    match format_text(FormatTextOptions { path, extension: None, text: text.clone(), config, external_formatter: None })
    {
        Ok(changed) => Ok(changed.unwrap_or(text)),
        Err(error) => {
            let message = error.to_string();
            Err(format!("the formatter cannot read it: {}", message.split(" at file:").next().unwrap_or_default()))
        }
    }
}

fn configuration(style: FormatStyle) -> Configuration {
    let commas = |is_wanted: bool| if is_wanted { Commas::OnlyMultiLine } else { Commas::Never };
    ConfigurationBuilder::new()
        .line_width(style.line_width.get().into())
        .indent_width(style.indent_width.get())
        .use_tabs(style.tabs)
        .quote_style(if style.single_quotes { QuoteStyle::PreferSingle } else { QuoteStyle::PreferDouble })
        .semi_colons(if style.semicolons { SemiColons::Prefer } else { SemiColons::Asi })
        .ignore_node_comment_text(IGNORE_COMMENT)
        .ignore_file_comment_text(IGNORE_FILE_COMMENT)
        .brace_position(BracePosition::SameLine)
        .next_control_flow_position(NextControlFlowPosition::SameLine)
        .single_body_position(SameOrNextLinePosition::Maintain)
        .binary_expression_operator_position(OperatorPosition::SameLine)
        .arrow_function_use_parentheses(if style.arrow_parentheses {
            UseParentheses::Force
        } else {
            UseParentheses::PreferNone
        })
        .trailing_commas(commas(style.trailing_commas != TrailingCommas::None))
        .arguments_trailing_commas(commas(style.trailing_commas == TrailingCommas::All))
        .parameters_trailing_commas(commas(style.trailing_commas == TrailingCommas::All))
        .space_surrounding_properties(style.bracket_spacing)
        .import_declaration_space_surrounding_named_imports(style.bracket_spacing)
        .export_declaration_space_surrounding_named_exports(style.bracket_spacing)
        .function_expression_space_after_function_keyword(true)
        .construct_signature_space_after_new_keyword(true)
        .constructor_type_space_after_new_keyword(true)
        .type_assertion_space_before_expression(false)
        // Prettier joins what fits, except for an object that starts on a line of its own.
        .prefer_single_line(true)
        .object_expression_prefer_single_line(false)
        .type_literal_prefer_single_line(false)
        // It breaks these even where they fit, so their breaks are kept.
        .variable_statement_prefer_single_line(false)
        .member_expression_prefer_single_line(false)
        // Nothing is added, reordered or reworded.
        .use_braces(UseBraces::Maintain)
        .quote_props(QuoteProps::Preserve)
        .comment_line_force_space_after_slashes(false)
        .module_sort_import_declarations(SortOrder::Maintain)
        .module_sort_export_declarations(SortOrder::Maintain)
        .import_declaration_sort_named_imports(SortOrder::Maintain)
        .export_declaration_sort_named_exports(SortOrder::Maintain)
        .import_declaration_sort_type_only_imports(NamedTypeImportsExportsOrder::None)
        .export_declaration_sort_type_only_exports(NamedTypeImportsExportsOrder::None)
        .build()
}
