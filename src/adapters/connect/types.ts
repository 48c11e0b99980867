export type ConnectConfig = Record<string, string | null>;

export interface InstanceStatus {
  state: string;
  worker_id: string | null;
  trace?: string;
}

export interface ConnectorStatus {
  name: string;
  /** `source`, `sink`, or `unknown` when the plugin is gone. */
  type: string;
  connector: InstanceStatus;
  tasks: (InstanceStatus & { id: number })[];
}

export interface ConnectorInfo {
  name: string;
  type: string;
  /** With passwords in clear. */
  config: ConnectConfig;
  tasks: { connector: string; task: number }[];
}

export type ExpandedConnectors = Record<string, { status?: ConnectorStatus; info?: ConnectorInfo }>;

export interface ConnectorOffset {
  partition: Record<string, unknown>;
  offset: Record<string, unknown> | null;
}

export interface PluginInfo {
  class: string;
  type: 'source' | 'sink';
  version?: string;
}

export interface KeyDefinition {
  name: string;
  type: string;
  required: boolean;
  default_value: string | null;
  importance: string;
  documentation: string | null;
  group: string | null;
  display_name: string | null;
}

export interface ValidationResult {
  error_count: number;
  /** Each `value` also holds the key's value with provider references resolved, which must never be passed on. */
  configs: {
    definition: KeyDefinition | null;
    value: { name: string; recommended_values: string[]; errors: string[]; visible: boolean } | null;
  }[];
}
