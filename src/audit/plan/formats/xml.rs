//! What the readers of XML formats share.

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesRef, BytesStart};

/// Reports `<a/>` as a start and an end, so that callers need no third case.
pub fn reader(xml: &str) -> Reader<&[u8]> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    reader
}

/// Empty if the element lacks it.
pub fn attribute(element: &BytesStart, name: &str) -> String {
    let Ok(Some(attribute)) = element.try_get_attribute(name) else {
        return String::new();
    };
    unescape(&attribute.value).unwrap_or_default().into_owned()
}

/// The text that a reference such as `&amp;` stands for. Empty if XML does not define it.
pub fn referenced(reference: &BytesRef) -> String {
    let name: &str = reference;
    unescape(&format!("&{name};"))
        .unwrap_or_default()
        .into_owned()
}
