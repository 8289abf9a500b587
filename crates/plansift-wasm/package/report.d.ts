// Generated from the Rust report types by `cargo xtask codegen`. Do not edit.

/** The explanation of one run: one or more plans, checked against the server's records. */
export interface Report {
  /** Every difference, in the order of `resources`, and within a resource the worst first. */
  findings: Array<Finding>;
  /** The version of this document's format. */
  format_version: string;
  /** What each input turned out to be, in the order given. */
  inputs: Array<InputInfo>;
  /** The missing inputs that would settle something. */
  needs: Array<Need>;
  /** One shell script that collects everything in `needs`. */
  needs_command?: string;
  /** What to do now, in order. */
  next_steps: Array<Fix>;
  /** The plans that were read. */
  plans: Array<PlanInfo>;
  /** Every resource that has a finding, the most dangerous first. */
  resources: Array<Resource>;
  /** The reference entry of each rule that a finding names. */
  rules: Array<Rule>;
  /** The answer in short. */
  summary: Summary;
  /** Problems with the inputs. */
  warnings: Array<Warning>;
}

/** What a plan says that it will do to a resource. */
export type Action =
  /** Nothing, apart from a move or an import. */
  | "no_op"
  /** Make it. */
  | "create"
  /** Change it in place. */
  | "update"
  /** Destroy it and make another. */
  | "replace"
  /** Destroy it. */
  | "delete"
  /** Read a data source during apply. */
  | "read"
  /** Drop it from state, and leave the object. */
  | "forget"
  /** An action that this release does not know. */
  | "other";

/** One thing that apply does. */
export interface ApplyStep {
  /** Its effect. */
  effect: Effect;
  /** The step, and what it costs. */
  text: string;
}

/** One argument of a block. */
export interface Argument {
  /** Its name. */
  name: string;
  /** Its value, in Terraform's notation. */
  value: string;
}

/** Why a difference exists. */
export type Cause =
  /** Genuine: the configuration asks for something that the server does not have. */
  | "requested"
  /** Genuine: the server differs from state, because it was changed outside Terraform or an apply stopped half-way. */
  | "drift"
  /** An artefact: the provider takes an inherited value for the user's. */
  | "template"
  /** An artefact: the server or Terraform derives the value, or it mirrors another change. */
  | "computed"
  /** An artefact: the server already matches the configuration, and the provider misreads it. */
  | "provider"
  /** The inputs do not settle it. */
  | "unexplained";

/** One party of [`Values`]. */
export type Column =
  /** The configuration. */
  | "configuration"
  /** Terraform's state. */
  | "state"
  /** The server. */
  | "server"
  /** The template. */
  | "template";

/** How far the inputs support a finding. */
export type Confidence =
  /** The best reading of inputs that do not show it. */
  | "likely"
  /** The inputs show it. */
  | "proven";

/** A disk or NIC, now and after apply. */
export interface Device {
  /** What it is afterwards. Absent for a device that apply detaches. */
  afterwards?: string;
  /** What becomes of it. */
  fate: Fate;
  /** What kind of device it is. */
  kind: DeviceKind;
  /** Its short name, such as `vdb` or `NIC 0`. */
  name: string;
  /** What it is now, such as "100 GiB, image data". Absent for a device that apply attaches. */
  now?: string;
}

/** The kinds of device. */
export type DeviceKind =
  /** A disk. */
  | "disk"
  /** A network interface. */
  | "nic"
  /** A further address on a network interface. */
  | "alias";

/** One line of a diff. */
export interface DiffLine {
  /** What happens to the line. */
  change: LineChange;
  /** The line. */
  text: string;
}

/** What applying a finding does. The order is from the least harm to the most. */
export type Effect =
  /** Nothing that matters changes on the server, and nothing needed to. */
  | "none"
  /** Only Terraform's own books change. */
  | "state_only"
  /** A new object is made. */
  | "create"
  /** The change is made in place. */
  | "update"
  /** The inputs do not say. */
  | "unknown"
  /** Apply leaves this mismatch as it is. */
  | "remains"
  /** Apply reports success, but the server does not get what was asked for. */
  | "ignored"
  /** The change is made, and the machine is power-cycled. */
  | "restart"
  /** A device that already exists is attached a second time. */
  | "duplicates"
  /** Apply stops with an error or a crash. */
  | "fails"
  /** Something is deleted, replaced, detached or erased. */
  | "destructive";

/** What apply does to a device. */
export type Fate =
  /** It stays as it is. */
  | "kept"
  /** It is made larger. */
  | "grown"
  /** It is new. */
  | "attached"
  /** It is removed. */
  | "detached"
  /** It is removed, and a fresh one takes its place. */
  | "replaced"
  /** It is a second copy of a device that stays. */
  | "duplicate"
  /** It is one of several of which apply detaches some, and the inputs do not say which. */
  | "at_risk"
  /** It is removed, and its data is deleted. */
  | "erased";

/** One difference, with its cause, what apply does about it, and the fix. */
export interface Finding {
  /** The reason with which `plansift.toml` accepts the finding. */
  accepted?: string;
  /** The resource's address. */
  address: string;
  /** Tempting fixes that do harm, each with what it would do. */
  avoid?: Array<string>;
  /** Why the difference exists. */
  cause: Cause;
  /** How far the inputs support the cause and the effect. */
  confidence: Confidence;
  /** What apply does about it, and what is lost. */
  consequence?: string;
  /** The key of a deposed object. */
  deposed?: string;
  /** The one disk or NIC that it is about, by the name that the resource's `devices` give it. */
  device?: string;
  /** For a long or structured string, its changed lines or keys. */
  diff?: Array<DiffLine>;
  /** Another finding on this resource tells of the same change, so views show and count only that one. */
  echo?: boolean;
  /** What applying it does. */
  effect: Effect;
  /** The lines of the server's records that prove it. */
  evidence?: Array<string>;
  /** Safe ways to settle it, the best first. Each is enough by itself. */
  fixes?: Array<Fix>;
  /** A proven artefact with no effect. Only these may be folded away. */
  harmless: boolean;
  /** The planned edits that it stands for. Empty for a whole object, and where the plan does not show it. */
  lines?: Array<PlanLine>;
  /** Where it is in the user's configuration, when that is among the inputs and fits the plan. */
  location?: Location;
  /** What a destructive effect costs. */
  loses?: Loss;
  /** How much data is lost, where that is known, such as "100 GiB" or "up to 4 GiB". */
  lost?: string;
  /** The attribute; empty for the whole resource. An index refers to `after`, or to `before` for a removal. */
  path: Array<Step>;
  /** The plan's number, when the run has several. */
  plan?: number;
  /** The id of the rule that made the finding. */
  rule: string;
  /** The input that would settle a finding that is unexplained or only likely. */
  settled_by?: string;
  /** Where the difference is. */
  source: Source;
  /** Apply does harm here that nobody asked for, or does not do what was asked. */
  surprise?: boolean;
  /** What changes, in the user's terms. */
  title: string;
  /** The values side by side. */
  values?: Values;
  /** Why the difference exists, in a sentence or two. */
  why?: string;
}

/** A piece of advice, filled in with this plan's values. */
export interface Fix {
  /** Why an edit has no patch although the configuration was given, and what to change instead. */
  by_hand?: string;
  /** What it costs or hides. */
  caution?: string;
  /** Text to copy. */
  code?: string;
  /** The language of `code`. */
  language?: Language;
  /** It takes a step outside the configuration, such as on the state or the server, so it has no patch. */
  needs_step?: boolean;
  /** The fix as a unified diff of the user's files, for `patch -p1`. */
  patch?: string;
  /** What to do. */
  summary: string;
}

/** What one input turned out to be. */
export interface InputInfo {
  /** What was found in it, such as "plan JSON" or "3 OpenNebula VMs". Empty when it was of no use. */
  holds: Array<string>;
  /** The name that the caller gave it. */
  name: string;
}

/** The language of a piece of code. */
export type Language =
  /** Terraform configuration. */
  | "hcl"
  /** Commands for a POSIX shell. */
  | "shell";

/** What happens to a line of a diff. */
export type LineChange =
  /** It stays, and is shown for context. */
  | "kept"
  /** It is removed. */
  | "removed"
  /** It is added. */
  | "added"
  /** It stands for lines that are left out. */
  | "gap";

/** A place in the user's configuration. */
export interface Location {
  /** The file, by the name that its input has, with forward slashes. */
  file: string;
  /** The line of the argument, or of the nearest block where the argument is absent, from 1. */
  line: number;
  /** Where the value comes from, and how many instances share the block. */
  trail?: string;
}

/** What a destructive effect costs. The order is from the least harm to the most. */
export type Loss =
  /** Settings are erased. */
  | "settings"
  /** A network link drops. */
  | "connectivity"
  /** Stored data is deleted. */
  | "data";

/** A missing input. */
export interface Need {
  /** The resources that it matters to. */
  addresses: Array<string>;
  /** The shell command that gets it. */
  command: string;
  /** The input, such as "the record of VM 786". */
  what: string;
  /** What it would settle. */
  why: string;
}

/** What applying a resource's change does. Null means that the inputs do not say. */
export interface Outcome {
  /** An object is deleted, or a disk or NIC is detached, before any failure. */
  destroys: boolean | null;
  /** Apply stops with an error. */
  fails: boolean | null;
  /** The next plan shows a change on this resource again. */
  recurs: boolean | null;
  /** The machine is power-cycled, before any failure. A replacement is not a restart. */
  restarts: boolean | null;
}

/** One plan of the run. */
export interface PlanInfo {
  /** Whether it was read from the printed text, which holds less than the JSON. */
  from_text: boolean;
  /** The input or Terragrunt unit that it came from. */
  name: string;
  /** Its number, from 1. */
  number: number;
  /** The version of Terraform or OpenTofu that made it. */
  terraform_version?: string;
}

/** One planned edit, with its values in Terraform's notation. A long value is cut short. */
export interface PlanLine {
  /** The planned value; absent where it is removed. */
  after?: string;
  /** For a block that is added or removed, the first 40 arguments that it sets. */
  arguments?: Array<Argument>;
  /** The value now; absent where it is added. */
  before?: string;
  /** The name of the nearest block that it is in, or is, such as a disk's target. */
  block?: string;
  /** The attribute or block, as in a finding's `path`. */
  path: Array<Step>;
}

/** What the log of an apply shows of one resource's change. */
export type Progress =
  /** It was completed. */
  | "made"
  /** It ended in an error. A part of it may have been made. */
  | "failed"
  /** It was started, and the log shows neither its end nor an error. */
  | "unfinished"
  /** It was not started. */
  | "not_started";

/** A resource that has findings, and what apply does to it. */
export interface Resource {
  /** What the plan says that it will do. */
  action: Action;
  /** The resource's address. */
  address: string;
  /** The server calls that apply makes, or null when that cannot be told. */
  calls: Array<string> | null;
  /** The key of a deposed object. */
  deposed?: string;
  /** For a machine whose devices change: all of them, with what becomes of each. */
  devices?: Array<Device>;
  /** Whether plansift has a model of this resource type. Without one, only the general rules apply. */
  modelled: boolean;
  /** The address of its module; absent in the root module. */
  module?: string;
  /** Remarks on the whole resource, such as that the next plan will look clean although the server is wrong. */
  notes?: Array<string>;
  /** The object in the server's terms, such as "VM 786 (web)". */
  object?: string;
  /** What applying the change does. */
  outcome: Outcome;
  /** The plan's number, when the run has several. */
  plan?: number;
  /** How far apply got with it, where the log of the apply was given. `notes` quote any error. */
  progress?: Progress;
  /** The provider, with its version or range where that is known, such as "opennebula 1.3.0 to 1.4.1". */
  provider: string;
  /** What apply does, in order. */
  steps?: Array<ApplyStep>;
  /** The resource type, such as `opennebula_virtual_machine`. */
  type: string;
}

/** One entry of the rule reference. */
export interface Rule {
  /** What apply does. */
  apply: string;
  /** How to settle it, in general. */
  fix: string;
  /** The stable name, such as `opennebula/shadowed-block`. */
  id: string;
  /** Addresses of the upstream issues. */
  issues?: Array<string>;
  /** What the plan and the records show. */
  seen: string;
  /** The situation, in a few words. */
  title: string;
  /** The provider versions affected, and the one that fixes it. */
  versions?: string;
  /** Why that happens. */
  why: string;
}

/** Where a difference is. */
export type Source =
  /** In the planned changes. */
  | "plan"
  /** Between the server's record and the configuration; the plan does not show it. */
  | "server"
  /** In what the refresh read. */
  | "refresh";

/** One step of a path into a resource's attributes. */
export type Step =
  /** A position in a list. */
  | number
  /** An attribute's name, or a map's key. */
  | string;

/** The answer in short. */
export interface Summary {
  /** How many of `changes` `plansift.toml` accepts. */
  accepted: number;
  /** Short sentences on what else matters, the worst first. */
  also?: Array<string>;
  /** Findings to look at: neither harmless nor an echo. */
  changes: number;
  /** Findings that are harmless. */
  harmless: number;
  /** One short sentence with the worst. By itself it is never calmer than the verdict. */
  headline: string;
  /** How many of `changes` are surprises. */
  surprises: number;
  /** How many of `changes` are on resources that have no model. */
  unmodelled: number;
  /** Whether the plan is safe to apply, in one word. */
  verdict: Verdict;
}

/** What each party holds for one attribute. A party that is absent is not known, or does not apply. */
export interface Values {
  /** What the configuration asks for. */
  configuration?: string;
  /** The one that disagrees with the others. */
  odd?: Column;
  /** What the server has. */
  server?: string;
  /** What Terraform's state holds. */
  state?: string;
  /** What the template gives. */
  template?: string;
}

/** Whether a plan is safe to apply. */
export type Verdict =
  /** No findings, or only harmless ones. */
  | "clean"
  /** Apply does what the plan says. */
  | "as_planned"
  /** Apply does harm that nobody asked for, or does not do what was asked. */
  | "surprises"
  /** The plan is errored or partial, or something is unexplained. */
  | "incomplete";

/** A problem with an input. */
export interface Warning {
  /** A stable name for the kind of problem, such as `stale-record`. */
  code: string;
  /** The cause and the next step. */
  message: string;
  /** Whether the report may lack changes because of it. Such a report never passes a gate. */
  partial: boolean;
}
