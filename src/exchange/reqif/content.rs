//! What ReqIF documents hold, with the references between their parts looked up.

use std::collections::{HashMap, HashSet};

use super::escapes::unescaped;
use super::xhtml::plain_text;
use super::xml::Element;
use crate::catalog::keep_first;
use crate::error::{Code, Result};
use crate::text::joined;

/// The documents of one file, which may refer to each other.
#[derive(Default)]
pub(super) struct Content<'x> {
    by_identifier: HashMap<&'x str, &'x Element>,
    pub types: Vec<&'x Element>,
    objects: Vec<&'x Element>,
    pub relations: Vec<&'x Element>,
    specifications: Vec<&'x Element>,
    is_from_strictdoc: bool,
}

/// A specification, or the objects that are in none.
#[derive(Default)]
pub(super) struct Module<'x> {
    pub specification: Option<&'x Element>,
    pub entries: Vec<Entry<'x>>,
    /// The identifiers of objects that its outline has, and the file lacks.
    pub absent: Vec<&'x str>,
}

/// An object at its place in a module.
pub(super) struct Entry<'x> {
    pub object: &'x Element,
    /// The object that it is nested in.
    pub under: Option<&'x Element>,
    pub is_table_cell: bool,
}

pub(super) fn identifier(element: &Element) -> &str {
    element.attribute("IDENTIFIER").unwrap_or_default().trim()
}

/// What people call it.
pub(super) fn name(element: &Element) -> &str {
    let name = element.attribute("LONG-NAME").map(str::trim);
    let name = name.filter(|name| !name.is_empty());
    name.unwrap_or(identifier(element))
}

/// The identifier that a child such as `TYPE` or `TARGET` refers to.
pub(super) fn reference<'x>(element: &'x Element, child: &str) -> &'x str {
    element.listed(child).next().map_or("", Element::text)
}

impl<'x> Content<'x> {
    pub fn add(&mut self, document: &'x Element) -> Result<()> {
        let Some(root) = document.child("REQ-IF") else {
            return Err(Code::BadInput.error(
                "it is not ReqIF, since it has no element <REQ-IF>",
                "Export it as ReqIF 1.0 or later. The older RIF cannot be read.",
            ));
        };
        let header = root.listed("THE-HEADER").next();
        let tool = header.and_then(|it| it.child("REQ-IF-TOOL-ID"));
        self.is_from_strictdoc = tool.is_some_and(|it| it.text() == "strictdoc");
        for content in root.listed("CORE-CONTENT") {
            self.index(content);
            self.types.extend(content.listed("SPEC-TYPES"));
            self.objects.extend(content.listed("SPEC-OBJECTS"));
            self.relations.extend(content.listed("SPEC-RELATIONS"));
            self.specifications.extend(content.listed("SPECIFICATIONS"));
        }
        Ok(())
    }

    fn index(&mut self, element: &'x Element) {
        // An `ALTERNATIVE-ID` and a place in an outline may repeat an object's identifier.
        if matches!(element.name.as_str(), "ALTERNATIVE-ID" | "SPECIFICATIONS") {
            return;
        }
        if !identifier(element).is_empty() {
            self.by_identifier
                .entry(identifier(element))
                .or_insert(element);
        }
        for child in element.children() {
            self.index(child);
        }
    }

    pub fn get(&self, identifier: &str) -> Option<&'x Element> {
        self.by_identifier.get(identifier).copied()
    }

    /// An identifier that leads nowhere stands for itself.
    pub fn name_of(&self, identifier: &'x str) -> &'x str {
        self.get(identifier).map_or(identifier, name)
    }

    /// An object that stands in several places counts at the first.
    pub fn modules(&self) -> Vec<Module<'x>> {
        let mut modules = Vec::new();
        let mut placed = HashSet::new();
        for &specification in &self.specifications {
            let mut module = Module {
                specification: Some(specification),
                ..Module::default()
            };
            self.descend(specification, None, false, &mut module);
            module
                .entries
                .retain(|entry| placed.insert(identifier(entry.object)));
            modules.push(module);
        }
        let loose = self
            .objects
            .iter()
            .filter(|it| !placed.contains(identifier(it)));
        let entry = |&object| Entry {
            object,
            under: None,
            is_table_cell: false,
        };
        modules.push(Module {
            entries: loose.map(entry).collect(),
            ..Module::default()
        });
        modules.retain(|module| !module.entries.is_empty());
        modules
    }

    fn descend(
        &self,
        outline: &'x Element,
        under: Option<&'x Element>,
        is_in_table: bool,
        module: &mut Module<'x>,
    ) {
        for place in outline.listed("CHILDREN") {
            let is_internal = matches!(place.attribute("IS-TABLE-INTERNAL"), Some("true" | "1"));
            let is_table_cell = is_in_table || is_internal;
            let wanted = reference(place, "OBJECT");
            let object = self.get(wanted);
            match object {
                Some(object) => module.entries.push(Entry {
                    object,
                    under,
                    is_table_cell,
                }),
                None => module.absent.push(wanted),
            }
            self.descend(place, object, is_table_cell, module);
        }
    }

    /// Each attribute that the element's type defines or that it has, by name, as plain text.
    pub fn values(&self, element: &'x Element) -> Vec<(&'x str, String)> {
        let mut values = Vec::new();
        let mut given = HashSet::new();
        for value in element.listed("VALUES") {
            let definition = reference(value, "DEFINITION");
            given.insert(definition);
            values.push((self.name_of(definition), self.text(value)));
        }
        let kind = self.get(reference(element, "TYPE"));
        for definition in kind.iter().flat_map(|it| it.listed("SPEC-ATTRIBUTES")) {
            if !given.contains(identifier(definition)) {
                let default = definition.listed("DEFAULT-VALUE").next();
                let text = default.map(|value| self.text(value));
                values.push((name(definition), text.unwrap_or_default()));
            }
        }
        values
    }

    fn text(&self, value: &'x Element) -> String {
        if let Some(simple) = value.attribute("THE-VALUE") {
            return if self.is_from_strictdoc {
                unescaped(simple)
            } else {
                simple.to_owned()
            };
        }
        if let Some(formatted) = value.child("THE-VALUE") {
            return plain_text(formatted);
        }
        let choices = value.listed("VALUES").map(|it| self.name_of(it.text()));
        let mut choices = choices.collect();
        keep_first(&mut choices);
        joined(choices, ", ")
    }
}
