export { ChannelClient, ChannelRefusal } from './channel-client.ts';
