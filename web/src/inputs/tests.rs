use super::*;

fn files(named: &[(&str, u8)]) -> Vec<Attachment<u8>> {
    let file = |&(name, content): &(&str, u8)| Attachment {
        name: name.into(),
        content,
    };
    named.iter().map(file).collect()
}

fn after(changes: impl IntoIterator<Item = Change<u8>>) -> Rc<Inputs<u8>> {
    changes.into_iter().fold(Rc::default(), Inputs::reduce)
}

fn names(inputs: &Inputs<u8>) -> Vec<&str> {
    inputs.sources().map(|source| source.name.as_str()).collect()
}

fn typed(text: &str) -> Change<u8> {
    Change::Type(TextBox::Plan, text.into())
}

#[test]
fn a_file_replaces_its_namesake_and_says_so() {
    let first = Change::Add(files(&[("plan", 1), ("vm", 2)]));
    let inputs = after([first, Change::Add(files(&[("plan", 3)]))]);
    assert_eq!(names(&inputs), ["vm", "plan"]);
    assert!(inputs.sources().last().unwrap().content == Content::File(3));
    assert!(inputs.notice.is_some());
}

#[test]
fn a_paste_takes_the_place_of_a_box_only_when_it_is_over_all_of_it() {
    let inputs = after([typed("a"), Change::Paste(1, PasteTarget::Beside)]);
    assert_eq!(names(&inputs), ["Plan box", "Paste 1"]);
    let inputs = inputs.reduce(Change::Paste(2, PasteTarget::Over(TextBox::Plan)));
    assert_eq!(names(&inputs), ["Paste 1", "Paste 2"]);
}

#[test]
fn an_example_never_mixes_with_the_users_own_inputs() {
    for own in [
        Change::Add(files(&[("own", 2)])),
        typed("{"),
        Change::Paste(1, PasteTarget::Page),
    ] {
        let inputs = after([Change::Example(0, files(&[("example", 1)])), own]);
        assert!(inputs.has_own() && names(&inputs).len() == 1);
        assert_eq!(inputs.reduce(Change::Undo).example(), Some(0));
    }
}

#[test]
fn white_space_is_no_input_but_stays_in_its_box() {
    let inputs = after([typed(" \n")]);
    assert!(inputs.is_empty());
    assert_eq!(inputs.text(TextBox::Plan), " \n");
}

#[test]
fn undo_goes_back_a_change_or_a_run_of_keys_at_a_time() {
    let added = Change::Add(files(&[("a", 1), ("b", 2)]));
    let mut inputs = after([
        added,
        typed("x"),
        typed("xy"),
        Change::Remove("a".into()),
        Change::Clear,
    ]);
    for expected in [&["b", "Plan box"][..], &["a", "b", "Plan box"], &["a", "b"]] {
        inputs = inputs.reduce(Change::Undo);
        assert_eq!(names(&inputs), expected);
    }
    assert!(!inputs.can_undo());
}

#[test]
fn a_replaced_plan_needs_no_new_analysis_and_can_be_had_back() {
    let both = after([typed("old"), Change::Paste(1, PasteTarget::Beside)]);
    let replaced = Rc::clone(&both).reduce(Change::Replaced(vec!["Plan box".into()]));
    assert_eq!((names(&replaced), replaced.revision), (vec!["Paste 1"], both.revision));
    assert_eq!(names(&Rc::clone(&replaced).reduce(Change::Undo)), ["Plan box"]);
    assert_eq!(names(&replaced.reduce(Change::TakeOffer)), ["Plan box", "Paste 1"]);
}
