/** Such as `12.50 USD`. A small amount keeps the digits that tell it from nothing. */
export function writePrice(amount: number, currency?: string | null): string {
  const digits = { minimumFractionDigits: 2, maximumFractionDigits: amount < 1 ? 6 : 2 };
  return [amount.toLocaleString('en', digits), currency].filter(Boolean).join(' ');
}
