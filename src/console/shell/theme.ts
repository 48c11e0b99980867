import { createTheme, type CSSVariablesResolver } from '@mantine/core';

const closeButtonProps = { 'aria-label': 'Close' };
const overlayProps = { backgroundOpacity: 0.4 };

export const theme = createTheme({
  fontFamily: "'Inter Variable', system-ui, sans-serif",
  fontSizes: { xs: '0.75rem', sm: '0.8125rem', md: '0.875rem', lg: '1rem', xl: '1.25rem' },
  headings: {
    fontWeight: '600',
    sizes: { h1: { fontSize: '1.375rem' }, h2: { fontSize: '0.9375rem' }, h3: { fontSize: '0.875rem' } },
  },
  primaryColor: 'brand',
  primaryShade: 6,
  defaultRadius: 6,
  cursorType: 'pointer',
  respectReducedMotion: true,
  colors: {
    // prettier-ignore
    brand: ['#f1f2fe', '#e4e6fb', '#c9cdf7', '#b1b7f7', '#9aa2f5', '#6670dd', '#4650c8', '#3b44b1', '#323a99', '#2a3080'],
    // prettier-ignore
    dark: ['#e3e5ea', '#c3c7d0', '#9ca2af', '#767d8b', '#343944', '#292d36', '#20232b', '#181a20', '#121419', '#0d0e12'],
  },
  components: {
    Anchor: { defaultProps: { inherit: true } },
    Badge: { defaultProps: { variant: 'light', radius: 'sm', tt: 'none', fw: 500, lts: 0, fz: 'xs' } },
    Button: { defaultProps: { size: 'xs', fz: 'sm', fw: 500 } },
    Checkbox: { defaultProps: { size: 'xs', radius: 4 }, styles: { label: { fontSize: '0.8125rem' } } },
    Drawer: { defaultProps: { position: 'right', closeButtonProps, overlayProps } },
    Modal: { defaultProps: { closeButtonProps, yOffset: '8vh', overlayProps } },
    Notification: { defaultProps: { closeButtonProps, withBorder: true } },
    SegmentedControl: { defaultProps: { size: 'xs' } },
    Text: { defaultProps: { size: 'sm' } },
    Tooltip: {
      defaultProps: { multiline: true, maw: 360, events: { hover: true, focus: true, touch: true } },
    },
  },
});

/** Text and background for each named colour, with a contrast of at least 4.5:1, which Mantine's own lack. */
const tints = {
  light: {
    green: ['#13693a', '#e4f6ea'],
    yellow: ['#7d5200', '#fdf3d7'],
    orange: ['#97400a', '#feecdc'],
    red: ['#b3232a', '#fdebec'],
    blue: ['#175ca8', '#e6f0fc'],
    gray: ['#4a5160', '#eef0f3'],
    brand: ['#3b44b1', '#ebedfc'],
  },
  dark: {
    green: ['#6fd79b', '#16301f'],
    yellow: ['#edc45e', '#342a10'],
    orange: ['#f6a96c', '#3a2412'],
    red: ['#ff9599', '#3b1b1e'],
    blue: ['#86bbf7', '#16293f'],
    gray: ['#b9bec9', '#292d36'],
    brand: ['#b1b7f7', '#242848'],
  },
} as const;

function tintVariables(scheme: keyof typeof tints): Record<string, string> {
  return Object.fromEntries(
    Object.entries(tints[scheme]).flatMap(([name, [text, background]]) => [
      [`--mantine-color-${name}-text`, text],
      [`--mantine-color-${name}-light-color`, text],
      [`--mantine-color-${name}-light`, background],
      [`--mantine-color-${name}-light-hover`, background],
    ]),
  );
}

export const colorVariables: CSSVariablesResolver = () => {
  const danger = { '--mantine-color-red-filled': '#c92a2a', '--mantine-color-red-filled-hover': '#b02525' };
  return {
    variables: {},
    light: {
      ...tintVariables('light'),
      ...danger,
      '--mantine-color-text': '#1b1e26',
      '--mantine-color-dimmed': '#5d6473',
      '--mantine-color-placeholder': '#6d7482',
      '--mantine-color-error': tints.light.red[0],
      '--heddle-canvas': '#f7f8fa',
      '--heddle-line': '#e3e5ea',
    },
    dark: {
      ...tintVariables('dark'),
      ...danger,
      '--mantine-color-placeholder': '#8d93a1',
      '--mantine-color-error': tints.dark.red[0],
      '--heddle-canvas': '#121419',
      '--heddle-line': '#292d36',
    },
  };
};
