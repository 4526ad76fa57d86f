//! Finds what a source file defines, in each language's own terms.

use super::*;

/// Deeper than this, code is generated and its names are of no use.
const MAX_DEPTH: usize = 200;

pub struct Definition<'t> {
    pub path: Vec<String>,
    pub kind: SymbolKind,
    pub node: Node<'t>,
    /// The definition with its attributes, decorators or `export`, in order.
    pub nodes: Vec<Node<'t>>,
}

impl Definition<'_> {
    pub fn name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    pub fn lines(&self) -> Lines {
        let (first, last) = (self.nodes[0], self.nodes[self.nodes.len() - 1]);
        Lines::of(
            first.start_position().row
                ..last.end_position().row + usize::from(last.end_position().column > 0),
        )
    }
}

/// A node that gives names to what is inside it. Without a kind it is not a symbol itself, as an `impl` is not.
type Named = (Vec<String>, Option<SymbolKind>);

impl Source<'_> {
    pub fn definitions(&self) -> Vec<Definition<'_>> {
        let mut found = Vec::new();
        // The names in force, each with the depth of the node that gave it.
        let mut scope: Vec<(usize, String)> = Vec::new();
        let mut attributes: Vec<Node> = Vec::new();
        walk(self.root(), |node, ancestors| {
            if !node.is_named() || node.is_extra() {
                return false;
            } else if node.kind() == "attribute_item" {
                attributes.push(node);
                return false;
            }
            let attributes = if node.kind() == "expression_statement" {
                Vec::new()
            } else {
                std::mem::take(&mut attributes)
            };
            while scope
                .pop_if(|(depth, _)| *depth >= ancestors.len())
                .is_some()
            {}
            let named = match self.language {
                Language::Rust => self.in_rust(node, &attributes),
                Language::Python => self.in_python(node, ancestors),
                Language::Go => self.in_go(node, ancestors),
                _ => self.in_script(node, ancestors),
            };
            if let Some((names, kind)) = named {
                scope.extend(names.into_iter().map(|name| (ancestors.len(), name)));
                let path = scope.iter().map(|(_, name)| name.clone()).collect();
                let nodes = attributes
                    .into_iter()
                    .chain([outermost(node, ancestors)])
                    .collect();
                found.extend(kind.map(|kind| Definition {
                    path,
                    kind,
                    node,
                    nodes,
                }));
            }
            ancestors.len() < MAX_DEPTH && node.kind() != "token_tree"
        });
        found
    }

    pub fn field(&self, node: Node, name: &str) -> Option<&str> {
        Some(self.text(node.child_by_field_name(name)?))
    }

    fn named(&self, node: Node, field: &str, kind: SymbolKind) -> Option<Named> {
        Some((
            vec![
                self.field(node, field)?
                    .trim_matches(['"', '\''])
                    .to_owned(),
            ],
            Some(kind),
        ))
    }

    fn in_rust(&self, node: Node, attributes: &[Node]) -> Option<Named> {
        let is_test = |attribute: &Node| {
            let name = self
                .text(*attribute)
                .trim_start_matches(['#', '['])
                .split(['(', ']', '='])
                .next()
                .unwrap_or_default()
                .trim();
            name.ends_with("test") || name.ends_with("test_case")
        };
        let kind = match node.kind() {
            "function_item" if attributes.iter().any(is_test) => SymbolKind::Test,
            "function_item" | "function_signature_item" | "macro_definition" => {
                SymbolKind::Function
            }
            "struct_item" | "enum_item" | "union_item" | "trait_item" | "type_item" => {
                SymbolKind::Type
            }
            "mod_item" => SymbolKind::Module,
            "const_item" | "static_item" => SymbolKind::Value,
            "field_declaration" | "enum_variant" => SymbolKind::Member,
            "impl_item" => {
                return Some((
                    ["type", "trait"]
                        .iter()
                        .filter_map(|field| self.field(node, field))
                        .map(type_name)
                        .collect(),
                    None,
                ));
            }
            // As in `parse_test!(empty_input, "", None)`.
            "macro_invocation" if self.field(node, "macro")?.contains("test") => {
                let name = node
                    .named_child(1)?
                    .child(1)
                    .filter(|name| name.kind() == "identifier")?;
                return Some((vec![self.text(name).into()], Some(SymbolKind::Test)));
            }
            _ => return None,
        };
        self.named(node, "name", kind)
    }

    fn in_python(&self, node: Node, ancestors: &[Node]) -> Option<Named> {
        let is_local = || {
            ancestors
                .iter()
                .any(|outer| outer.kind() == "function_definition")
        };
        match node.kind() {
            "function_definition"
                if self.field(node, "name")?.starts_with("test") && !is_local() =>
            {
                self.named(node, "name", SymbolKind::Test)
            }
            "function_definition" => self.named(node, "name", SymbolKind::Function),
            "class_definition" => self.named(node, "name", SymbolKind::Type),
            "assignment"
                if node.child_by_field_name("left")?.kind() == "identifier" && !is_local() =>
            {
                self.named(node, "left", SymbolKind::Value)
            }
            _ => None,
        }
    }

    fn in_go(&self, node: Node, ancestors: &[Node]) -> Option<Named> {
        let kind = match node.kind() {
            "function_declaration"
                if ["Test", "Example", "Fuzz"].iter().any(|prefix| {
                    self.field(node, "name")
                        .is_some_and(|name| name.starts_with(prefix))
                }) =>
            {
                SymbolKind::Test
            }
            "function_declaration" | "method_elem" => SymbolKind::Function,
            "method_declaration" => {
                let receiver = self.field(
                    node.child_by_field_name("receiver")?.named_child(0)?,
                    "type",
                )?;
                return Some((
                    vec![type_name(receiver), self.field(node, "name")?.into()],
                    Some(SymbolKind::Function),
                ));
            }
            "type_spec" | "type_alias" => SymbolKind::Type,
            "const_spec" | "var_spec" if !ancestors.iter().any(|outer| outer.kind() == "block") => {
                SymbolKind::Value
            }
            "field_declaration" => SymbolKind::Member,
            _ => return None,
        };
        self.named(node, "name", kind)
    }

    fn in_script(&self, node: Node, ancestors: &[Node]) -> Option<Named> {
        let holds_function = |field| {
            node.child_by_field_name(field)
                .is_some_and(|value| value.kind().contains("function"))
        };
        let kind = match node.kind() {
            "function_declaration"
            | "generator_function_declaration"
            | "method_definition"
            | "abstract_method_signature" => SymbolKind::Function,
            "class_declaration"
            | "abstract_class_declaration"
            | "interface_declaration"
            | "enum_declaration"
            | "type_alias_declaration" => SymbolKind::Type,
            "internal_module" => SymbolKind::Module,
            "variable_declarator" | "public_field_definition" if holds_function("value") => {
                SymbolKind::Function
            }
            "variable_declarator"
                if node.child_by_field_name("name")?.kind() == "identifier"
                    && !ancestors
                        .iter()
                        .any(|outer| outer.kind() == "statement_block") =>
            {
                SymbolKind::Value
            }
            "public_field_definition" | "property_signature" | "method_signature"
                if ancestors.last()?.kind() != "class_body"
                    || node.kind() != "method_signature" =>
            {
                SymbolKind::Member
            }
            "field_definition" => return self.named(node, "property", SymbolKind::Member),
            "pair" if holds_function("value") => {
                return self.named(node, "key", SymbolKind::Function);
            }
            "assignment_expression" if holds_function("right") => {
                return self.named(
                    node.child_by_field_name("left")?,
                    "property",
                    SymbolKind::Function,
                );
            }
            "call_expression" => return self.script_test(node),
            _ => return None,
        };
        self.named(node, "name", kind)
    }

    /// `it("title", …)`, `test.skip("title", …)` or `describe("title", …)`.
    fn script_test(&self, call: Node) -> Option<Named> {
        let callee = self.field(call, "function")?;
        let mut parts = callee.split('(').next()?.split('.');
        let kind = match (parts.next()?, parts.next()) {
            ("describe" | "xdescribe" | "suite", _) | ("test", Some("describe")) => {
                SymbolKind::Module
            }
            (
                "it" | "test" | "xit" | "xtest",
                None
                | Some(
                    "skip" | "only" | "todo" | "concurrent" | "each" | "fixme" | "skipIf" | "runIf",
                ),
            ) => SymbolKind::Test,
            _ => return None,
        };
        let title = call
            .child_by_field_name("arguments")?
            .named_child(0)
            .filter(|title| matches!(title.kind(), "string" | "template_string"))?;
        Some((vec![super::tokens::unquoted(self.text(title))], Some(kind)))
    }
}

/// `Client` from `&mut net::Client<T>`.
fn type_name(text: &str) -> String {
    let plain = text.split(['<', '[']).next().unwrap_or_default();
    plain
        .rsplit([':', ' ', '&', '*'])
        .next()
        .unwrap_or_default()
        .to_owned()
}

/// The definition with whatever only wraps it: decorators, `export`, `const`.
fn outermost<'t>(node: Node<'t>, ancestors: &[Node<'t>]) -> Node<'t> {
    let wraps = |outer: &&Node| match outer.kind() {
        "decorated_definition" | "export_statement" => true,
        "lexical_declaration"
        | "variable_declaration"
        | "type_declaration"
        | "const_declaration"
        | "var_declaration" => outer.named_child_count() == 1,
        _ => false,
    };
    *ancestors
        .iter()
        .rev()
        .take_while(wraps)
        .last()
        .unwrap_or(&node)
}
