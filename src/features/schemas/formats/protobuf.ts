import protobufjs, { type Field, type Type } from 'protobufjs';
import type { SchemaField } from '../../../contract/schemas/schema.ts';
import { Mismatch, type SchemaFormat } from './format.ts';
import { linkProto, messagesIn, nameOf, parseProto, withNested } from './protobuf-types.ts';
import { showProto, takeProto } from './protobuf-values.ts';
import { wireFormat } from './wire.ts';

interface Message {
  type: Type;
  data: Uint8Array;
}

/** Before the data come a count and the message's index at each level of nesting. A count of 0 means the first. */
function readMessage(messages: Type[], bytes: Buffer): Message {
  const reader = protobufjs.Reader.create(bytes);
  const count = reader.sint32();
  let type = count === 0 ? messages[0] : undefined;
  for (let level = 0; level < count && (level === 0 || type); level++) {
    type = (type ? messagesIn(type) : messages)[reader.sint32()];
  }
  if (!type) throw new Error('its message index names no message of the schema');
  return { type, data: bytes.subarray(reader.pos) };
}

function indexesOf(messages: Type[], type: Type): number[] {
  const { parent } = type;
  if (!(parent instanceof protobufjs.Type)) return [messages.indexOf(type)];
  return [...indexesOf(messages, parent), messagesIn(parent).indexOf(type)];
}

function writeMessage(messages: Type[], { type, data }: Message): Buffer {
  const indexes = type === messages[0] ? [] : indexesOf(messages, type);
  const writer = protobufjs.Writer.create();
  for (const number of [indexes.length, ...indexes]) writer.sint32(number);
  return Buffer.concat([writer.finish(), data]);
}

function typeName(field: Field): string {
  if (field instanceof protobufjs.MapField) return `map<${field.keyType}, ${field.type}> = ${field.id}`;
  const optional = field.getOption('proto3_optional') === true;
  const label =
    (field.repeated && 'repeated ') || (field.required && 'required ') || (optional && 'optional ');
  const oneOf = field.partOf && !optional ? `, in oneof ${field.partOf.name}` : '';
  return `${label || ''}${field.type} = ${field.id}${oneOf}`;
}

function fieldsOf(parent: protobufjs.Namespace, prefix: string): SchemaField[] {
  const own = (parent instanceof protobufjs.Type ? parent.fieldsArray : []).map((field) => ({
    path: prefix + field.name,
    type: typeName(field),
    default: JSON.stringify(field.getOption('default')) ?? null,
    doc: field.comment,
  }));
  const nested = parent.nestedArray.flatMap((child): SchemaField[] => {
    if (child instanceof protobufjs.Type) return fieldsOf(child, `${prefix}${child.name}.`);
    if (!(child instanceof protobufjs.Enum)) return [];
    const values = Object.entries(child.values).map(([name, number]) => `${name} = ${number}`);
    return [
      { path: prefix + child.name, type: `enum (${values.join(', ')})`, default: null, doc: child.comment },
    ];
  });
  return [...own, ...nested];
}

export const protobuf: SchemaFormat = {
  outline(schema) {
    const { root, packageName, messages } = parseProto(schema);
    return {
      recordNames: withNested(messages).map(nameOf),
      namespace: packageName,
      fields: fieldsOf(packageName ? root.define(packageName) : root, ''),
    };
  },

  codec(schemaId, text) {
    const { messages } = linkProto(text);
    const wire = wireFormat<Message>(schemaId, 'PROTOBUF', {
      fromBuffer: (bytes) => readMessage(messages, bytes),
      toBuffer: (message) => writeMessage(messages, message),
    });
    return {
      format: 'protobuf',
      decode: async (bytes) => {
        const { type, data } = await wire.decode(bytes);
        return { value: showProto(type, data), messageType: nameOf(type), exactJson: null };
      },
      encode: async (value, messageType) => {
        const all = withNested(messages);
        const type =
          messageType === undefined
            ? all[0]
            : (all.find((one) => nameOf(one) === messageType) ?? all.find((one) => one.name === messageType));
        if (!type) throw Mismatch.at('', `must be one of the messages ${all.map(nameOf).join(', ')}`);
        return wire.encode({ type, data: takeProto(type, value) });
      },
    };
  },
};
