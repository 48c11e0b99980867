import '@fontsource-variable/inter/index.css';
import '@mantine/core/styles.css';
import '@mantine/notifications/styles.css';
import './shell/styles.css';
import { MantineProvider } from '@mantine/core';
import { Notifications } from '@mantine/notifications';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { createBrowserRouter, RouterProvider } from 'react-router';
import { routes } from './routes.tsx';
import { basePath, currentPage, serverUrl } from './shell/base-path.ts';
import { Session } from './shell/session.tsx';
import { colorVariables, theme } from './shell/theme.ts';

// Someone who goes past the proxy may open a page without the base path.
history.replaceState(history.state, '', serverUrl + currentPage() + location.hash);

createRoot(document.getElementById('root')!).render(
  <StrictMode>
    <MantineProvider theme={theme} cssVariablesResolver={colorVariables} defaultColorScheme="auto">
      <Notifications position="bottom-right" limit={3} />
      <Session>
        <RouterProvider router={createBrowserRouter(routes, { basename: basePath })} />
      </Session>
    </MantineProvider>
  </StrictMode>,
);
