export class Routines {}
