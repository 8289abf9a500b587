//! What apply will do to one resource: the steps, and a picture of its disks and NICs.

use plansift_core::report::{Device, DeviceKind, Resource};
use plansift_render::presentation::{Tone, labels, steps_heading};
use yew::prelude::*;

use super::widgets::{icon, paragraph, prose, tone_class};

const DISK: &str = "M3 4c0-2.7 10-2.7 10 0S3 6.7 3 4v8c0 2.7 10 2.7 10 0V4M3 8c0 2.7 10 2.7 10 0";
const NIC: &str = "M2.5 3h11v7.5H11V13H5v-2.5H2.5zM5.5 3v2.5M8 3v2.5M10.5 3v2.5";

pub fn what_apply_does(resource: &Resource) -> Html {
    if resource.steps.is_empty() && resource.devices.is_empty() && resource.notes.is_empty() {
        return Html::default();
    }
    html! {
        <div class="ps-apply">
            <div>
                <h4>{steps_heading(resource)}</h4>
                if !resource.steps.is_empty() {
                    <ol class="ps-steps">
                        for step in &resource.steps {
                            <li class={tone_class(Tone::of_effect(step.effect))}>{prose(&step.text)}</li>
                        }
                    </ol>
                }
                {for resource.notes.iter().map(|note| paragraph("ps-note", note))}
            </div>
            if !resource.devices.is_empty() {
                <table class="ps-devices">
                    <caption class="ps-hidden">{"Disks and NICs"}</caption>
                    <thead>
                        <tr>
                            <th scope="col">{labels::DEVICE_NOW}</th>
                            <th scope="col"><span class="ps-hidden">{labels::DEVICE_FATE}</span></th>
                            <th scope="col">{labels::DEVICE_AFTERWARDS}</th>
                        </tr>
                    </thead>
                    <tbody>{for resource.devices.iter().map(device)}</tbody>
                </table>
            }
        </div>
    }
}

fn device(device: &Device) -> Html {
    let side = |state: Option<&String>, absent| match state {
        Some(state) => html! {
            <div class="ps-device">
                {icon(if device.kind == DeviceKind::Disk { DISK } else { NIC })}
                <span><strong>{&device.name}</strong>{" "}<small>{prose(state)}</small></span>
            </div>
        },
        None => html! { <div class="ps-device ps-gone">{absent}</div> },
    };
    html! {
        <tr class={tone_class(Tone::of_fate(device.fate))}>
            <td>{side(device.now.as_ref(), "not there")}</td>
            <td class="ps-fate"><span>{device.fate.label()}</span></td>
            <td>{side(device.afterwards.as_ref(), "gone")}</td>
        </tr>
    }
}
