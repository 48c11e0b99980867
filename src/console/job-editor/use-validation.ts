import { useEffect, useState } from 'react';
import type { ConnectorConfig } from '../../contract/jobs/job.ts';
import type { ConfigField } from '../../contract/plugins.ts';
import { useApi } from '../shared/api.ts';

const DELAY_MS = 500;

interface ValidationRequest {
  engine: string;
  /** The stored job whose secrets the masks stand for. */
  job: string | undefined;
  config: ConnectorConfig;
  /** Plugins try to sign in while they validate, and half a password could lock the account. */
  typingSecret: boolean;
}

export interface Validation {
  /** The plugin's latest definitions, which outlast a failed check so that the form stays. */
  fields: ConfigField[] | undefined;
  error: Error | null;
  checking: boolean;
}

export function useValidation({ engine, job, config, typingSecret }: ValidationRequest): Validation {
  const [checked, setChecked] = useState(config);
  useEffect(() => {
    const timer = setTimeout(() => typingSecret || setChecked(config), DELAY_MS);
    return () => clearTimeout(timer);
  }, [config, typingSecret]);
  const { data, error, isFetching } = useApi(
    'plugins.validate',
    { params: { name: engine }, body: { connectorConfig: checked, job } },
    { refresh: false },
  );
  const [fields, setFields] = useState(data?.fields);
  if (data && data.fields !== fields) setFields(data.fields);
  return {
    fields: error ? fields?.map((field) => ({ ...field, errors: [] })) : fields,
    error,
    checking: isFetching || checked !== config,
  };
}
