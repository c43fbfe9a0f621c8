import { mayCall } from '../../src/webhooks/address-rules.js';
import { webhookSettingsSchema } from '../../src/webhooks/settings.js';

// These rules are pure: nothing here opens a connection or looks a name up.
const REFUSED = {
  loopback: ['127.0.0.1', '127.255.255.254', '::1'],
  unspecified: ['0.0.0.0', '0.1.2.3', '::'],
  private: ['10.0.0.1', '172.16.0.0', '172.31.255.255', '192.168.1.1', 'fc00::1', 'fd12:3456::1', 'fec0::1'],
  'link-local': ['169.254.0.1', '169.254.255.255', 'fe80::1', 'fe80::1%eth0'],
  'carrier-grade NAT': ['100.64.0.0', '100.127.255.255'],
  multicast: ['224.0.0.1', '255.255.255.255', 'ff02::1'],
  reserved: ['192.0.0.1', '192.0.2.1', '198.18.0.1', '240.0.0.1', '168.63.129.16', '2001:db8::1', '100::1', '4000::1'],
  'mapped private': ['::ffff:127.0.0.1', '::ffff:a00:1', '::7f00:1', '::ffff:0:a00:1'],
  'NAT64 private': ['64:ff9b::7f00:1', '64:ff9b::10.0.0.1', '64:ff9b:1::808:808'],
  tunnelled: ['2002:7f00:1::', '2002:a00:1::1', '2001:0:4136:e378:8000:63bf:3fff:fdd2'],
};

test.each(Object.entries(REFUSED))('%s addresses are refused', (_kind, addresses) => {
  expect(addresses.filter((address) => mayCall('hooks.example', address, []))).toEqual([]);
});

test.each([
  ...['11.0.0.0', '172.15.255.255', '172.32.0.0', '100.63.255.255', '100.128.0.0', '169.255.0.1'],
  ...['2600::1', '::ffff:11.0.0.1', '64:ff9b::b00:1'],
])('the public address %s may be called', (address) => {
  expect(mayCall('hooks.example', address, [])).toBe(true);
});

test.each([
  ['127.0.0.1', 'a.example', '127.0.0.1', true],
  ['127.0.0.1', 'a.example', '::ffff:7f00:1', true],
  ['127.0.0.1', 'a.example', '127.0.0.2', false],
  ['127.0.0.1', 'a.example', '::1', false],
  ['127.0.0.1', '127.0.0.1.example', '10.0.0.1', false],
  ['10.0.0.0/8', 'a.example', '10.255.0.1', true],
  ['10.0.0.0/8', 'a.example', '192.168.0.1', false],
  ['fd00::/8', 'a.example', 'fd12::1', true],
  ['::/0', 'a.example', '10.0.0.1', false],
  ['Hooks.Internal', 'hooks.internal.', '10.0.0.1', true],
  ['bücher.internal', 'xn--bcher-kva.internal', '10.0.0.1', true],
  ['hooks.internal', 'more.hooks.internal', '10.0.0.1', false],
  ['hooks.internal', 'hooks.internal.example', '10.0.0.1', false],
])('allowing %s, %s at %s may be called: %s', (entry, hostname, address, expected) => {
  const { allow } = webhookSettingsSchema.parse({ allow: [entry] });
  expect(mayCall(hostname, address, allow)).toBe(expected);
});

test.each([
  '',
  'http://hooks.internal',
  'localhost:3000',
  '*.internal',
  '10.0.1',
  '10.0.0.0/33',
  '010.0.0.1',
  '0x7f.1',
])('the allow entry "%s" is refused rather than left to match nothing', (entry) => {
  expect(webhookSettingsSchema.safeParse({ allow: [entry] }).error?.issues).toMatchObject([{ path: ['allow', 0] }]);
});
