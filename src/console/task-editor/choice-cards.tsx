import './choice-cards.css';
import { Group, Radio, SimpleGrid, Text } from '@mantine/core';
import type { ReactNode } from 'react';

export interface Card {
  value: string;
  title?: string;
  tag?: string;
  note?: string | null;
  /** Why it cannot be chosen. */
  obstacle?: string;
}

interface ChoiceCardsProps {
  label: string;
  description?: string;
  error?: string;
  cards: Card[];
  value: string | undefined;
  onChange: (value: string) => void;
}

export function ChoiceCards({ cards, value, ...group }: ChoiceCardsProps): ReactNode {
  return (
    <Radio.Group {...group} value={value ?? null}>
      <SimpleGrid minColWidth="15rem" spacing="xs" my="xs">
        {cards.map(({ value: own, title = own, tag, note, obstacle }) => (
          <Group
            key={own}
            component="label"
            className="panel choice-card"
            gap="sm"
            wrap="nowrap"
            align="flex-start"
          >
            <Radio size="xs" mt={2} value={own} disabled={obstacle !== undefined} />
            <div style={{ minWidth: 0, overflowWrap: 'anywhere' }}>
              <Text fw={600}>
                {title}{' '}
                <Text span size="xs" c="dimmed">
                  {tag}
                </Text>
              </Text>
              <Text size="xs" c="dimmed">
                {obstacle ?? note}
              </Text>
            </div>
          </Group>
        ))}
      </SimpleGrid>
    </Radio.Group>
  );
}
